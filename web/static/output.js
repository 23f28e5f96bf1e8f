// The area under a cell. The server renders all of it but printed text, which is only ever added as text.

import { element } from "./dom.js";

/** @import {Diagnostic} from "./positions.js" */

export class Output {
  #root;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
  }

  /** Empties the area but holds its height, so that a quick run does not shake the page. */
  begin() {
    this.#root.style.minHeight = `${this.#root.offsetHeight}px`;
    this.#root.replaceChildren();
  }

  end() {
    this.#root.style.minHeight = "";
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
    this.#root.insertAdjacentHTML("beforeend", html);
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
