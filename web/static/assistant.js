// Editor help: errors as you type, signatures, completion and formatting.
// It speaks from a strip at the foot of the window, so that the page never moves under the reader.

import { reason, send } from "./api.js";
import { debounce, element, find } from "./dom.js";
import { fromBytes, toBytes } from "./positions.js";

/** @import {Cell} from "./cell.js" */
/** @import {Completions, GoSymbol} from "./editor.js" */
/** @import {Diagnostic} from "./positions.js" */

/**
 * @typedef {object} Reply
 * @property {Diagnostic[]} [diagnostics]
 * @property {{completions?: GoSymbol[], from?: number, signature?: GoSymbol, formatted?: string}} [answer]
 */

const MOST_PROBLEMS = 3;
const MOST_CHOICES = 40;

export class Assistant {
  /** @type {Diagnostic[]} */
  #problems = [];
  /** @type {GoSymbol | undefined} */
  #signature;
  /** @type {{text: string, names: string[]} | undefined} The completions of one version of the text. */
  #choices;
  #cell;
  #checkSoon = debounce(500, () => this.#check());
  #describeSoon = debounce(250, () => this.#describe());

  /** @param {Cell} cell */
  constructor(cell) {
    this.#cell = cell;
  }

  edited() {
    this.#problems = [];
    this.#checkSoon();
  }

  moved() {
    this.#describeSoon();
  }

  /** Shows what is known about the cell, if the reader is in it. */
  show() {
    if (!this.#cell.focused) return;
    const problems = this.#problems.slice(0, MOST_PROBLEMS);
    const lines = problems.map(({ line, message }) => element("p", "problem", `Line ${line ?? 1}: ${message}`));
    if (this.#choices?.text === this.#cell.editor.text()) {
      lines.push(element("code", "", this.#choices.names.join("  ")));
    } else if (this.#signature) {
      const { name, declaration, doc } = this.#signature;
      lines.push(element("code", "", declaration || name), element("p", "doc", doc ?? ""));
    }
    strip().replaceChildren(...lines);
  }

  hide() {
    strip().replaceChildren();
  }

  /**
   * @param {string} text
   * @param {number} offset
   * @returns {Promise<Completions>}
   */
  async complete(text, offset) {
    const { answer } = await this.#askQuietly("complete", text, offset);
    return { from: fromBytes(text, answer?.from ?? 0), symbols: answer?.completions ?? [] };
  }

  /** Completes as far as is certain, as a shell does, and lists the choices. */
  async listCompletions() {
    const { editor } = this.#cell;
    const text = editor.text();
    const offset = editor.cursor();
    const { from, symbols } = await this.complete(text, offset);
    const typed = text.slice(from, offset);
    const names = symbols.map(({ name }) => name).filter((name) => name.toLowerCase().startsWith(typed.toLowerCase()));
    if (names.length === 0 || editor.text() !== text) return;
    let shared = names[0];
    while (!names.every((name) => name.startsWith(shared))) shared = shared.slice(0, -1);
    if (shared.length >= typed.length) editor.replace(from, offset, shared);
    if (names.length > 1) this.#choices = { text: editor.text(), names: names.slice(0, MOST_CHOICES) };
    this.show();
  }

  async format() {
    const { editor } = this.#cell;
    const text = editor.text();
    try {
      const { answer, diagnostics } = await this.#ask("format", text, 0);
      if (editor.text() !== text) return;
      if (diagnostics?.length) throw new Error(`Line ${diagnostics[0].line ?? 1}: ${diagnostics[0].message}`);
      const formatted = answer?.formatted ?? text;
      this.#cell.setText(text.endsWith("\n") ? formatted : formatted.trimEnd());
    } catch (error) {
      this.#cell.tell(`Not formatted. ${reason(error)}`);
    }
  }

  async #check() {
    const text = this.#cell.editor.text();
    const { diagnostics = [] } = await this.#askQuietly("errors", text, 0);
    if (this.#cell.editor.text() !== text) return;
    this.#problems = diagnostics.filter(({ file }) => file === this.#cell.name);
    this.#cell.markTypingErrors(this.#problems);
    this.show();
  }

  async #describe() {
    const { editor, focused } = this.#cell;
    if (!focused) return;
    const offset = editor.cursor();
    const { answer } = await this.#askQuietly("signature", editor.text(), offset);
    if (editor.cursor() !== offset) return;
    this.#signature = answer?.signature;
    this.show();
  }

  /**
   * Help that nobody asked for fails silently; the save indicator already tells of a lost server.
   * @param {string} topic
   * @param {string} text
   * @param {number} offset
   * @returns {Promise<Reply>}
   */
  #askQuietly(topic, text, offset) {
    return this.#ask(topic, text, offset).catch(() => ({}));
  }

  /**
   * @param {string} topic
   * @param {string} text
   * @param {number} offset
   * @returns {Promise<Reply>}
   */
  async #ask(topic, text, offset) {
    const question = { topic, offset: toBytes(text, offset), source: text, earlier: this.#cell.earlierSources() };
    return (await send("POST", `${this.#cell.url}/help`, question)).json();
  }
}

function strip() {
  return find(document, "#assistant", HTMLElement);
}
