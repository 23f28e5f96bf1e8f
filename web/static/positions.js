// Go counts UTF-8 bytes, and editors count UTF-16 units.

/** @typedef {{file?: string, line?: number, column?: number, message: string}} Diagnostic */
/** @typedef {{from: number, to: number, message: string}} Mark */

/**
 * @param {string} text
 * @param {number} offset
 */
export function toBytes(text, offset) {
  return new TextEncoder().encode(text.slice(0, offset)).length;
}

/**
 * @param {string} text
 * @param {number} bytes
 */
export function fromBytes(text, bytes) {
  return new TextDecoder().decode(new TextEncoder().encode(text).subarray(0, bytes)).length;
}

/**
 * Finds the word that a diagnostic points at. Go places a call or an index at its bracket, so that takes in the name before it.
 * @param {string} text
 * @param {Diagnostic} diagnostic
 * @returns {Mark}
 */
export function locate(text, { line = 1, column = 1, message }) {
  const all = text.split("\n");
  if (line > all.length) return { from: text.length, to: text.length, message };
  const start = all.slice(0, line - 1).reduce((sum, earlier) => sum + earlier.length + 1, 0);
  const indent = fromBytes(all[line - 1], Math.max(column - 1, 0));
  const word = /^[\p{L}\p{N}_]+|^./u.exec(all[line - 1].slice(indent))?.[0] ?? "";
  const name = /^[([]$/.test(word) ? (/[\p{L}\p{N}_.]*$/u.exec(all[line - 1].slice(0, indent).slice(-80))?.[0] ?? "") : "";
  return { from: start + indent - name.length, to: start + indent + word.length, message };
}
