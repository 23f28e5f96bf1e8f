// The area under a cell. The server renders all of it but printed text, which is only ever added as text.

import { element } from "./dom.js";
import { Figures } from "./figures.js";
import "./pattern.js";
import "./race.js";

/** @import {Diagnostic} from "./positions.js" */

export class Output {
  #root;
  #figures;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#figures = new Figures(root);
  }

  /** Empties the area but holds its height, so that a quick run does not shake the page. */
  begin() {
    this.#root.style.minHeight = `${this.#root.offsetHeight}px`;
    this.#figures.rememberSweep();
    this.#root.replaceChildren();
  }

  end() {
    this.#root.style.minHeight = "";
    this.#root.querySelector(".live")?.remove();
  }

  /**
   * @param {string} text
   * @param {boolean} stderr
   */
  print(text, stderr) {
    const className = stderr ? "printed stderr" : "printed";
    const last = this.#root.lastElementChild;
    if (last?.className === className) {
      last.append(text);
    } else {
      this.#root.append(Object.assign(element("pre", className, text), { tabIndex: 0 }));
    }
  }

  /** @param {string} html from the server's templates */
  show(html) {
    const live = this.#root.querySelector(".live");
    this.#root.insertAdjacentHTML("beforeend", html);
    if (live) {
      // A sweep sends its chart less often than its progress.
      const [next, chart] = [live.nextElementSibling, live.querySelector(".chart")];
      if (chart && next?.matches(".live") && !next.querySelector(".chart")) next.append(chart);
      live.remove();
    }
    this.#figures.offerPrevious();
  }

  /** What a screen reader should hear of the result. */
  summary() {
    return this.#root.querySelector(".failure")?.textContent ?? "finished";
  }

  /**
   * The diagnostics that point into the named file, themselves or through a caller.
   * @param {string} file
   * @returns {Diagnostic[]}
   */
  diagnostics(file) {
    return [...this.#root.querySelectorAll(".diagnostic")].flatMap((diagnostic) => {
      const message = diagnostic.querySelector(".message")?.textContent ?? "";
      const places = [...diagnostic.querySelectorAll(".place")].map((place) => ({ ...positionOf(place), message }));
      return places.filter((place) => place.file === file).slice(0, 1);
    });
  }
}

/** @param {Element} place a diagnostic's link to its position */
export function positionOf(place) {
  const { file, line, column } = /** @type {HTMLElement} */ (place).dataset;
  return { file, line: Number(line), column: Number(column) };
}
