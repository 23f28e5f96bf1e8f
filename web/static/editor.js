// What a cell needs of an editor, and the plain text area that provides it when CodeMirror is not bundled.

/** @import {Mark} from "./positions.js" */

/** @typedef {{name: string, kind: string, declaration?: string, doc?: string}} GoSymbol */
/** @typedef {{from: number, symbols: GoSymbol[]}} Completions */

/**
 * @typedef {object} Editor
 * @property {() => string} text
 * @property {() => number} cursor
 * @property {(from: number, to: number, text: string) => void} replace
 * @property {(from: number, to: number) => void} select also takes the focus
 * @property {(marks: Mark[]) => void} mark
 * @property {(outward: boolean) => void} indent
 */

/**
 * @typedef {object} Host
 * @property {() => void} onEdit
 * @property {() => void} onMove
 * @property {(text: string, offset: number) => Promise<Completions>} complete
 * @property {() => void} listCompletions for an editor that has no menu of its own
 */

/** @typedef {(area: HTMLTextAreaElement, host: Host) => Editor} EditorFactory */

/** @type {EditorFactory} */
export function createPlainEditor(area, host) {
  const fit = () => (area.rows = area.value.split("\n").length);

  /** @type {Editor["replace"]} */
  const replace = (from, to, text) => {
    const typing = document.activeElement === area && text !== "";
    area.setSelectionRange(from, to);
    // Only execCommand keeps the browser's undo history.
    if (typing && document.execCommand("insertText", false, text)) return;
    area.setRangeText(text, from, to, "end");
    area.dispatchEvent(new Event("input"));
  };

  const lineStart = () => area.value.slice(0, area.selectionStart).lastIndexOf("\n") + 1;

  area.addEventListener("input", () => {
    fit();
    host.onEdit();
  });
  area.addEventListener("keyup", host.onMove);
  area.addEventListener("click", host.onMove);
  area.addEventListener("keydown", (event) => {
    if (event.key === " " && event.ctrlKey) {
      event.preventDefault();
      host.listCompletions();
    } else if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      const line = area.value.slice(lineStart(), area.selectionStart);
      const indent = line.replace(/\S.*/, "") + (line.endsWith("{") ? "\t" : "");
      replace(area.selectionStart, area.selectionEnd, "\n" + indent);
    }
  });
  fit();

  return {
    text: () => area.value,
    cursor: () => area.selectionEnd,
    replace,
    select(from, to) {
      area.focus();
      area.setSelectionRange(from, to);
    },
    mark: (marks) => area.setAttribute("aria-invalid", String(marks.length > 0)),
    indent(outward) {
      const { selectionStart: from, selectionEnd: to } = area;
      if (from === to && !outward) return replace(from, to, "\t");
      const start = lineStart();
      const block = area.value.slice(start, to);
      const shifted = outward ? block.replace(/^\t/gm, "") : block.replace(/^(?=.)/gm, "\t");
      replace(start, to, shifted);
      if (from !== to) area.setSelectionRange(start, start + shifted.length);
    },
  };
}
