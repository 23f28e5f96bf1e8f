// The earlier texts of a cell, and putting one of them back.

import { reason, send } from "./api.js";
import { decorate } from "./decorate.js";
import { find } from "./dom.js";

/** @import {Cell} from "./cell.js" */

/** @param {Cell} cell */
export async function showHistory(cell) {
  const dialog = find(document, "#history", HTMLDialogElement);
  try {
    await cell.draft.flush();
    dialog.innerHTML = await (await send("GET", `${cell.url}/history`)).text();
  } catch (error) {
    return cell.tell(reason(error));
  }
  decorate(dialog);
  dialog.onclick = ({ target }) => restore(target, cell, () => dialog.close());
  dialog.showModal();
}

/**
 * Acts on a click, if it was on the button under an earlier text.
 * @param {EventTarget | null} clicked
 * @param {Cell} cell
 * @param {() => void} [first]
 */
export function restore(clicked, cell, first) {
  const revision = clicked instanceof Element && clicked.closest("[data-action=restore]")?.closest(".revision");
  if (!revision) return;
  first?.();
  cell.swapIn(find(revision, "code", HTMLElement).textContent ?? "");
  cell.editor.select(0, 0);
}
