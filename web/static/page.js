// Brings a lesson or an exercise to life.

import { setUpAttempts } from "./attempts.js";
import { Cell } from "./cell.js";
import { announce, button, find } from "./dom.js";
import { withStorage } from "./draft.js";
import { createPlainEditor } from "./editor.js";
import { positionOf } from "./output.js";
import { Runs } from "./runs.js";

const { url = "", bundleUrl } = document.body.dataset;

/** @type {typeof import("../editor/codemirror.js") | undefined} */
const bundle = bundleUrl ? await import(bundleUrl) : undefined;

/** @type {Cell[]} */
const cells = [];
const space = find(document, "#space", HTMLSelectElement);
const saveState = find(document, "#save-state", HTMLElement);
const stop = button(document, "stop", () => runs.stop());
const runs = new Runs({ url, cells, space: () => space.value, onBusy: (busy) => (stop.disabled = !busy) });

/** @param {ParentNode} root */
function highlight(root) {
  for (const listing of root.querySelectorAll("code.language-go")) bundle?.highlight(listing);
}

function showSaveState() {
  const unsaved = cells.filter(({ draft }) => !draft.saved);
  const conflicted = unsaved.find(({ draft }) => draft.rival);
  const problem = conflicted
    ? `Another tab changed ${conflicted.name}.`
    : unsaved.find(({ draft }) => draft.problem)?.draft.problem;
  const text = problem ? `Not saved. ${problem}` : unsaved.length > 0 ? "Saving…" : "Saved";
  if (problem && text !== saveState.textContent) announce(text);
  saveState.textContent = text;
  saveState.classList.toggle("problem", Boolean(problem));
}

function setUpCells() {
  const page = {
    cells,
    createEditor: bundle?.createEditor ?? createPlainEditor,
    run: (/** @type {Cell} */ cell) => runs.add(cell),
    stop: () => runs.stop(),
    onDraftChange: showSaveState,
  };
  for (const root of document.querySelectorAll(".cell")) cells.push(new Cell(/** @type {HTMLElement} */ (root), page));
  showSaveState();

  document.addEventListener("click", ({ target }) => {
    const place = target instanceof Element && target.closest(".place");
    if (!place) return;
    const position = positionOf(place);
    cells.find(({ name }) => name === position.file)?.goTo({ ...position, message: "" });
  });
  addEventListener("beforeunload", (event) => {
    for (const { draft } of cells) draft.save();
    if (cells.some(({ draft }) => !draft.saved)) event.preventDefault();
  });
}

function rememberSpace() {
  const remembered = withStorage((storage) => storage.getItem("space"));
  space.value = [...space.options].find(({ value }) => value === remembered)?.value ?? space.value;
  space.addEventListener("change", () => withStorage((storage) => storage.setItem("space", space.value)));
}

setUpCells();
rememberSpace();
highlight(document);

const attempts = document.getElementById("attempts");
if (attempts) {
  setUpAttempts(attempts, cells[0], highlight);
} else {
  button(document, "restart", () => runs.restart());
  button(document, "run-all", () => cells.forEach((cell) => runs.add(cell)));
}
document.body.dataset.ready = "true";
