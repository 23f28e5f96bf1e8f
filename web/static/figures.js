// What a reader can do with the figures under a cell: point at values, save a PNG, and compare a sweep with another.

import { reason, send } from "./api.js";
import { element, find } from "./dom.js";

const PNG_WIDTH = 1600;
const SWEEP_LINK = 'a[download="sweep.json"]';

/** @typedef {{name: string, text: string}} ResultFile */

export class Figures {
  #root;
  /** @type {ResultFile | undefined} */
  #previous;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    root.addEventListener("pointerover", ({ target }) => this.#point(target));
    root.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && this.#point(null));
    root.addEventListener("click", ({ target }) => target instanceof HTMLElement && this.#act(target));
  }

  /** Keeps the results that a new run is about to replace. */
  rememberSweep() {
    if (this.#root.querySelector(SWEEP_LINK)) this.#previous = this.#sweep("the previous sweep");
  }

  offerPrevious() {
    this.#root.querySelector('[data-figure="compare-previous"]')?.toggleAttribute("hidden", !this.#previous);
  }

  /** @param {string} name */
  #sweep(name) {
    const [, encoded = ""] = find(this.#root, SWEEP_LINK, HTMLAnchorElement).href.split(",");
    return { name, text: new TextDecoder().decode(Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0))) };
  }

  /** @param {EventTarget | null} spot */
  #point(spot) {
    this.#root.querySelector(".readout")?.remove();
    if (!(spot instanceof SVGCircleElement) || !spot.dataset.value || !spot.ownerSVGElement) return;
    const { width, height } = spot.ownerSVGElement.viewBox.baseVal;
    const [across, down] = [(100 * spot.cx.baseVal.value) / width, (100 * spot.cy.baseVal.value) / height];
    const readout = element("span", "readout", spot.dataset.value);
    Object.assign(readout.style, { left: `${across}%`, top: `${down}%`, translate: `-${across}% calc(-100% - 0.75rem)` });
    spot.ownerSVGElement.after(readout);
  }

  /** @param {HTMLElement} button */
  async #act(button) {
    const action = button.dataset.figure;
    if (action === "png") {
      await savePNG(find(button.parentElement ?? button, 'a[download$=".svg"]', HTMLAnchorElement));
    } else if (action === "compare-previous" && this.#previous) {
      await this.#compare([this.#previous]);
    } else if (action === "compare-files") {
      const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true, accept: ".json" });
      picker.addEventListener("change", async () => this.#compare(await Promise.all([...(picker.files ?? [])].map(readResults))));
      picker.click();
    }
  }

  /** @param {ResultFile[]} old */
  async #compare(old) {
    const place = find(this.#root, ".comparison", HTMLElement);
    try {
      const response = await send("POST", "/api/compare", { old, new: [this.#sweep("this sweep")] });
      place.innerHTML = (await response.json()).html;
    } catch (error) {
      place.replaceChildren(element("p", "failure", reason(error)));
    }
  }
}

/** @param {File} file in UTF-8, or in the UTF-16 that a Windows shell writes */
async function readResults(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return { name: file.name, text: new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes) };
}

/** @param {HTMLAnchorElement} svg the link that saves the same chart as SVG */
async function savePNG(svg) {
  const image = Object.assign(new Image(), { src: svg.href });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: PNG_WIDTH, height: (PNG_WIDTH * image.height) / image.width });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  Object.assign(document.createElement("a"), { href: canvas.toDataURL("image/png"), download: svg.download.replace(/svg$/, "png") }).click();
}
