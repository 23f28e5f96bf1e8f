// Steps through the addresses that a kernel's threads use, under each layout, on a GPU and on a CPU.

import { addressOf, layoutsOf, stepsOf, unitsOf } from "./addresses.js";
import { element } from "./dom.js";
import { drawMatrix, drawMemory } from "./drawing.js";

/** @import {Access, Layout, Pattern} from "./addresses.js" */

const [SECTOR_BYTES, LINE_BYTES, STEP_MILLISECONDS, WIDEST_ELEMENT] = [32, 64, 700, 64];

/**
 * @param {string} label
 * @param {string[]} choices
 */
function menu(label, choices) {
  const select = Object.assign(document.createElement("select"), { ariaLabel: label });
  select.append(...choices.map((choice) => new Option(choice)));
  return select;
}

class AccessPattern extends HTMLElement {
  /** @type {Pattern[]} */
  #patterns = [];
  #view = menu("View", []);
  #processor = menu("Processor", ["A GPU’s warp", "A CPU’s thread"]);
  #slider = Object.assign(document.createElement("input"), { type: "range", value: "0", ariaLabel: "Step" });
  #play = element("button", "", "Play");
  #counter = element("output", "", "");
  #scene = element("div", "scene", "");
  #timer = 0;

  connectedCallback() {
    if (this.#patterns.length > 0) return;
    this.#patterns = JSON.parse(this.dataset.patterns ?? "[]");
    this.#view.append(...this.#patterns.map(({ name }) => new Option(name)));
    const [choices, stepping, key] = [element("div", "controls", ""), element("div", "controls", ""), element("p", "note", "")];
    const [back, next] = [element("button", "", "Back"), element("button", "", "Next")];
    choices.append(this.#view, this.#processor);
    stepping.append(back, next, this.#play, this.#slider, this.#counter);
    key.append(element("span", "swatch", ""), "wanted", element("span", "swatch wasted", ""), "fetched with it");
    this.replaceChildren(choices, stepping, this.#scene, key);

    choices.addEventListener("change", () => this.#stopAt(0));
    this.#slider.addEventListener("input", () => this.#stopAt(this.#slider.valueAsNumber));
    back.addEventListener("click", () => this.#stopAt(this.#slider.valueAsNumber - 1));
    next.addEventListener("click", () => this.#stopAt(this.#slider.valueAsNumber + 1));
    this.#play.addEventListener("click", () => (this.#timer ? this.#stop() : this.#start()));
    this.#show(0);
  }

  disconnectedCallback() {
    this.#stop();
  }

  #start() {
    if (this.#slider.value === this.#slider.max) this.#show(0);
    this.#play.textContent = "Pause";
    this.#timer = setInterval(() => {
      this.#show(this.#slider.valueAsNumber + 1);
      if (this.#slider.value === this.#slider.max) this.#stop();
    }, STEP_MILLISECONDS);
  }

  #stop() {
    clearInterval(this.#timer);
    [this.#timer, this.#play.textContent] = [0, "Play"];
  }

  /** @param {number} step */
  #stopAt(step) {
    this.#stop();
    this.#show(step);
  }

  /** @param {number} wanted */
  #show(wanted) {
    const [pattern, onGPU] = [this.#patterns[this.#view.selectedIndex], this.#processor.selectedIndex === 0];
    if (pattern.elementBytes > WIDEST_ELEMENT) {
      this.#scene.replaceChildren(element("p", "note", `Its elements have ${pattern.elementBytes} bytes each, which is too many to draw.`));
      return;
    }
    const steps = stepsOf(pattern, onGPU);
    const step = Math.max(0, Math.min(wanted, steps.length - 1));
    Object.assign(this.#slider, { max: steps.length - 1, value: step });
    const [first, last] = [steps[step][0], steps[step][steps[step].length - 1]].map(({ index }) => `(${index.join(", ")})`);
    const elements = first === last ? `element ${first}` : `elements ${first} … ${last}`;
    this.#counter.textContent = `Step ${step + 1} of ${steps.length}, line ${pattern.position.line}: ${elements}`;

    const memories = element("div", "memories", "");
    memories.append(...layoutsOf(pattern).flatMap((layout) => describe(pattern, layout, steps, step, onGPU)));
    this.#scene.replaceChildren(memories);
    if (pattern.extents.length > 1) {
      const matrix = element("div", "matrix", "");
      matrix.append(drawMatrix(pattern.extents, steps, step));
      this.#scene.prepend(matrix);
    }
  }
}

/**
 * A sentence and a picture for one layout. A warp's request stands alone, but a CPU keeps the lines that it has fetched.
 * @param {Pattern} pattern
 * @param {Layout} layout
 * @param {Access[][]} steps
 * @param {number} step
 * @param {boolean} onGPU
 */
function describe(pattern, layout, steps, step, onGPU) {
  const addresses = (/** @type {Access[]} */ accesses) => accesses.map((access) => addressOf(pattern, layout, access));
  const { elementBytes } = pattern;
  const [unitBytes, unitName] = onGPU ? [SECTOR_BYTES, "sector"] : [LINE_BYTES, "cache line"];
  const earlier = onGPU ? [] : addresses(steps.slice(0, step).flat());
  const wanted = new Set([...earlier, ...addresses(steps[step])]);
  const units = unitsOf([...wanted], elementBytes, unitBytes).length;
  const share = Math.round((100 * wanted.size * elementBytes) / (units * unitBytes));

  const sentence = element("p", "", `${units} ${unitName}${units === 1 ? "" : "s"}${onGPU ? "" : " so far"} for ${wanted.size * elementBytes} bytes, so ${share}% is used.`);
  sentence.prepend(element("b", "", `${layout.name}${layout.own ? ", as it ran" : ""}: `));
  const now = steps[step].map((access) => ({ lane: access.lane, address: addressOf(pattern, layout, access) }));
  const [planned, lanes] = onGPU ? [[...wanted], pattern.requests[0].length] : [addresses(steps.flat()), 1];
  return [sentence, drawMemory({ now, earlier, planned, lanes, elementBytes, unitBytes })];
}

customElements.define("access-pattern", AccessPattern);
