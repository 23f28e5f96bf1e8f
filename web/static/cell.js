// A cell ties together an editor, its draft and its output. An exercise's answer is a cell too.

import { Assistant } from "./assistant.js";
import { announce, button, find } from "./dom.js";
import { Draft } from "./draft.js";
import { createPlainEditor } from "./editor.js";
import { showHistory } from "./history.js";
import { Output } from "./output.js";
import { locate } from "./positions.js";

/** @import {Stored} from "./draft.js" */
/** @import {EditorFactory} from "./editor.js" */
/** @import {Diagnostic} from "./positions.js" */

/**
 * What the server puts in a cell's data-cell attribute.
 * @typedef {object} Setup
 * @property {string} id
 * @property {string} name
 * @property {string} url
 * @property {string} original
 * @property {Stored} draft
 * @property {string | null} ranSource the text that gave the output
 * @property {Standing} standing
 * @property {boolean} alone its output depends on nothing but its own text
 * @property {boolean} prose it holds Markdown, and its output is that text typeset
 */

/** @typedef {"current" | "stale" | "forgotten"} Standing how an output relates to the notebook as it is now */
/** @typedef {"" | "queued" | "running"} Activity */

/**
 * @typedef {object} Page
 * @property {Cell[]} cells
 * @property {EditorFactory} createEditor
 * @property {(cell: Cell) => void} run
 * @property {() => void} stop
 * @property {() => void} onDraftChange
 */

export class Cell {
  /** @type {Activity} */
  activity = "";
  #root;
  #page;
  #original;
  #ranSource;
  #standing;
  #waiting = "";
  /** Whether a prose cell shows its editor. */
  #editing;
  #assistant = new Assistant(this);

  /**
   * @param {HTMLElement} root
   * @param {Page} page
   */
  constructor(root, page) {
    /** @type {Setup} */
    const setup = JSON.parse(root.dataset.cell ?? "");
    this.#root = root;
    this.#page = page;
    this.#original = setup.original;
    this.#ranSource = setup.ranSource;
    this.#standing = setup.standing;
    this.id = setup.id;
    this.name = setup.name;
    this.url = setup.url;
    this.prose = setup.prose;
    this.alone = setup.alone;
    this.#editing = setup.prose && setup.draft.source === "";
    this.output = new Output(find(root, ".output", HTMLElement));
    this.draft = new Draft(`${this.url}/draft`, document.body.dataset.owner ?? "", setup.draft, () => {
      this.#render();
      page.onDraftChange();
    });

    const area = find(root, "textarea", HTMLTextAreaElement);
    if (this.draft.source !== setup.draft.source) area.value = this.draft.source;
    area.readOnly = false;
    this.editor = (this.prose ? createPlainEditor : page.createEditor)(area, {
      onEdit: () => this.#edited(),
      onMove: () => this.prose || this.#assistant.moved(),
      complete: (text, offset) => this.#assistant.complete(text, offset),
      listCompletions: () => this.#assistant.listCompletions(),
    });
    this.#bindButtons();
    this.#bindKeys(find(root, ".code", HTMLElement));
    this.#markRunErrors();
    this.#render();
  }

  get focused() {
    return find(this.#root, ".code", HTMLElement).contains(document.activeElement);
  }

  /** The space in the cell's own menu, if it has one. */
  ownSpace() {
    return this.#root.querySelector(".cell-bar select") ? find(this.#root, ".cell-bar select", HTMLSelectElement).value : undefined;
  }

  /** The text of each cell above this one, by id. */
  earlierSources() {
    const above = this.#page.cells.slice(0, this.#page.cells.indexOf(this));
    return Object.fromEntries(above.map((cell) => [cell.id, cell.draft.source]));
  }

  /**
   * Changes only the part that differs, so that the cursor stays near its place.
   * @param {string} text
   */
  setText(text) {
    const old = this.editor.text();
    let same = 0;
    while (same < old.length && old[same] === text[same]) same++;
    if (text !== old) this.editor.replace(same, old.length, text.slice(same));
  }

  /**
   * Puts other text in the editor, and sets the reader's own aside so that Undo can bring it back.
   * @param {string} text
   */
  swapIn(text) {
    const { source } = this.draft;
    if (text === source) return;
    if (source !== this.#original) this.draft.setAside = source;
    else if (text === this.draft.setAside) this.draft.setAside = "";
    this.setText(text);
  }

  /** @param {Diagnostic} diagnostic */
  goTo(diagnostic) {
    const { from, to } = locate(this.editor.text(), diagnostic);
    this.editor.select(from, to);
  }

  /** @param {Diagnostic[]} diagnostics */
  markTypingErrors(diagnostics) {
    // A run knows more than the checker does, as long as the text is the one that ran.
    if (this.draft.source !== this.#ranSource) this.mark(diagnostics);
  }

  /** @param {string} text a message that stays until the next edit or run */
  tell(text) {
    find(this.#root, ".notice", HTMLElement).textContent = text;
    if (text) announce(text);
  }

  /** @param {Activity} activity */
  setActivity(activity) {
    this.activity = activity;
    this.#render();
  }

  /** @param {string} place where the run stands in a queue; empty when its turn has come */
  setWaiting(place) {
    const notice = find(this.#root, ".notice", HTMLElement);
    // Most waits are over before a notice could be read.
    if (place && !this.#waiting) setTimeout(() => this.#waiting && this.tell(this.#waiting), 500);
    else if (notice.textContent === this.#waiting) notice.textContent = place;
    this.#waiting = place;
    this.#render();
  }

  /** @param {Standing} standing */
  setStanding(standing) {
    this.#standing = standing;
    this.#render();
  }

  /** @param {string} source the text that is being run */
  begin(source) {
    this.#ranSource = source;
    this.tell("");
    this.output.begin();
    this.setActivity("running");
  }

  end() {
    this.output.end();
    if (this.#waiting) this.setWaiting("");
    if (this.prose && this.focused) find(this.#root, ".run", HTMLElement).focus();
    this.#editing = false;
    this.#markRunErrors();
    this.setActivity("");
  }

  #edited() {
    this.draft.edit(this.editor.text());
    this.tell("");
    if (!this.prose) this.#assistant.edited();
  }

  #markRunErrors() {
    if (this.draft.source === this.#ranSource) this.mark(this.output.diagnostics(this.name));
  }

  /** @param {Diagnostic[]} diagnostics */
  mark(diagnostics) {
    const text = this.editor.text();
    this.editor.mark(diagnostics.map((diagnostic) => locate(text, diagnostic)));
  }

  #bindButtons() {
    const root = this.#root;
    /** Buttons that hide themselves hand the focus to Run. @param {() => void} act */
    const thenFocusRun = (act) => () => {
      act();
      run.focus();
    };
    const run = button(root, "run", () => {
      if (this.activity) return this.#page.stop();
      if (!this.#typeset) return this.#page.run(this);
      this.#editing = true;
      this.#render();
      this.editor.select(this.draft.source.length, this.draft.source.length);
    });
    button(root, "history", () => showHistory(this));
    button(root, "format", () => this.#assistant.format());
    button(root, "reset", thenFocusRun(() => this.swapIn(this.#original)));
    button(root, "undo", thenFocusRun(() => this.swapIn(this.draft.setAside)));
    button(root, "take-theirs", thenFocusRun(() => this.#resolve(() => this.swapIn(this.draft.settle()))));
    button(root, "keep-mine", thenFocusRun(() => this.#resolve(() => (this.draft.setAside = this.draft.settle()))));
  }

  /** @param {() => unknown} choose */
  #resolve(choose) {
    choose();
    this.draft.edit(this.editor.text());
  }

  /**
   * Tab indents only once the reader has clicked or typed in the editor, so
   * that tabbing through the page is never trapped. Escape lets go again.
   * @param {HTMLElement} code
   */
  #bindKeys(code) {
    let editing = false;
    code.addEventListener("pointerdown", () => (editing = true));
    code.addEventListener("focusin", () => this.#assistant.show());
    code.addEventListener("focusout", () => {
      editing = false;
      this.#assistant.hide();
      this.draft.save();
    });
    /** @param {KeyboardEvent} event */
    const actionFor = ({ key, code, shiftKey, ctrlKey, metaKey, altKey }) => {
      if (key === "Enter" && (shiftKey || ctrlKey || metaKey)) return () => this.#page.run(this);
      if (key === "s" && (ctrlKey || metaKey)) return () => this.draft.save();
      if (code === "KeyF" && shiftKey && altKey) return () => this.#assistant.format();
      if (key === "Tab" && editing) return () => this.editor.indent(shiftKey);
      if (key !== "Tab" && key !== "Shift") editing = key !== "Escape";
      return undefined;
    };
    code.addEventListener(
      "keydown",
      (event) => {
        const act = actionFor(event);
        if (!act) return;
        event.preventDefault();
        event.stopPropagation();
        act();
      },
      { capture: true },
    );
  }

  get #typeset() {
    return this.prose && !this.#editing && this.draft.source === this.#ranSource;
  }

  #render() {
    const root = this.#root;
    const { source, setAside, rival } = this.draft;
    const edited = source !== this.#ranSource;
    const state = this.activity || (this.#ranSource === null ? "" : edited ? "edited" : this.#standing);
    const captions = {
      "": "",
      current: "",
      queued: "Waiting",
      running: this.#waiting ? "Waiting" : "Running",
      edited: "Edited since it ran",
      stale: "Stale: run it again",
      forgotten: "Ran before a restart",
    };
    root.dataset.state = state;
    find(root, ".cell-state", HTMLElement).textContent = captions[state];
    find(root, "[data-action=run] .verb", HTMLElement).textContent = this.activity ? "Stop" : this.#typeset ? "Edit" : this.prose ? "Done" : "Run";
    root.classList.toggle("typeset-only", this.#typeset);
    find(root, "[data-action=history]", HTMLElement).hidden = !this.draft.begun;
    find(root, "[data-action=reset]", HTMLElement).hidden = source === this.#original || this.#original === "";
    find(root, "[data-action=undo]", HTMLElement).hidden = setAside === "" || setAside === source;
    find(root, ".conflict", HTMLElement).hidden = !rival;
    find(root, ".conflict pre", HTMLElement).textContent = rival?.source ?? "";
  }
}
