// Brings a page with cells to life.

import { setUpAttempts } from "./attempts.js";
import { Cell } from "./cell.js";
import { loadBundle } from "./decorate.js";
import { announce, button, find } from "./dom.js";
import { withStorage } from "./draft.js";
import { createPlainEditor } from "./editor.js";
import { positionOf } from "./output.js";
import { Runs } from "./runs.js";
import { savers } from "./site.js";

const { url = "" } = document.body.dataset;
const bundle = await loadBundle();

/** @type {Cell[]} */
const cells = [];
const space = find(document, "#space", HTMLSelectElement);
const saveState = find(document, "#save-state", HTMLElement);
const stop = button(document, "stop", () => runs.stop());
const tools = () => [...document.querySelectorAll("#tools :checked")].map((box) => box.getAttribute("value") ?? "");
const runs = new Runs({ url, cells, space: () => space.value, tools, onBusy: (busy) => (stop.disabled = !busy) });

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
  for (const root of document.querySelectorAll("[data-cell]")) cells.push(new Cell(/** @type {HTMLElement} */ (root), page));
  showSaveState();
  savers.push(...cells.map(({ draft }) => () => draft.flush().then(() => draft.saved)));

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

/** Each page has its own, since a space that suits an exercise can make a lesson's experiments crawl. */
function rememberSpace() {
  const key = `space ${url}`;
  const remembered = withStorage((storage) => storage.getItem(key));
  space.value = [...space.options].find(({ value }) => value === remembered)?.value ?? space.value;
  space.addEventListener("change", () => withStorage((storage) => storage.setItem(key, space.value)));
}

setUpCells();
rememberSpace();

const attempts = document.getElementById("attempts");
if (attempts) {
  setUpAttempts(attempts, cells[0]);
} else {
  button(document, "restart", () => runs.restart());
  button(document, "run-all", () => cells.forEach((cell) => cell.prose || runs.add(cell)));
}
// Editors change the page's height, and a link may lead to a cell that has just been added.
const linked = document.getElementById(decodeURIComponent(location.hash.slice(1)));
if (linked && history.scrollRestoration === "manual") {
  history.scrollRestoration = "auto";
  linked.scrollIntoView({ block: "center" });
  cells.find(({ id }) => linked.id === `cell.${id}`)?.editor.select(0, 0);
}
document.body.dataset.ready = "true";
