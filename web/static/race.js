// Replays the two parties to a race, in whatever order the reader picks.

import { element } from "./dom.js";

/** @typedef {{op: string, position: {line: number}, value?: string}} Step */
/** @typedef {{element: string, initial?: string, sides: {who: string, steps: Step[]}[]}} Race */
/** @typedef {{side: number, deed: string, memory: string, changed: boolean}} Move */

const isRead = (/** @type {Step} */ step) => step.op.endsWith("read");

/**
 * Runs the steps in an order, which lists the side that takes each. A write that follows its
 * side's read is taken to add what it added in the recorded run, and so is an atomic update.
 * @param {Race} race
 * @param {number[]} order
 */
function play(race, order) {
  let recorded = race.initial ?? "the old value";
  let memory = recorded;
  const sides = race.sides.map(({ who, steps }) => {
    const befores = steps.map((step) => {
      const before = recorded;
      recorded = step.value ?? (isRead(step) ? recorded : `${who}’s value`);
      return { before, after: recorded };
    });
    return { steps, befores, taken: 0, seen: /** @type {string[]} */ ([]), seenWhenRecorded: "" };
  });
  /** @type {Move[]} */
  const moves = order.map((number) => {
    const side = sides[number];
    const [step, { before, after }] = [side.steps[side.taken], side.befores[side.taken++]];
    const line = `line ${step.position.line}`;
    if (isRead(step)) {
      side.seen.push(memory);
      side.seenWhenRecorded = after;
      return { side: number, deed: `${line} reads ${memory}`, memory, changed: false };
    }
    const [base, baseWhenRecorded] = step.op === "write" ? [side.seen.at(-1), side.seenWhenRecorded] : [memory, before];
    const shifted = Number(after) + Number(base) - Number(baseWhenRecorded);
    memory = base !== baseWhenRecorded && Number.isFinite(shifted) ? String(Number(shifted.toPrecision(15))) : after;
    return { side: number, deed: `${line} ${step.op === "write" ? "writes" : "atomically makes it"} ${memory}`, memory, changed: true };
  });
  return { moves, memory, seen: sides.map((side) => side.seen) };
}

class RaceReplay extends HTMLElement {
  /** @type {Race | undefined} */
  #race;
  /** @type {number[]} */
  #order = [];
  /** @type {HTMLButtonElement[]} */
  #buttons = [];
  #moves = document.createElement("tbody");
  #verdict = Object.assign(element("p", "verdict", ""), { ariaLive: "polite" });

  connectedCallback() {
    if (this.#race) return;
    const race = /** @type {Race} */ (JSON.parse(this.dataset.race ?? ""));
    this.#race = race;
    const [first, second] = race.sides.map(({ steps }, side) => steps.map(() => side));
    const inTurn = first.flatMap((_, i) => [0, ...second.slice(i, i + 1)]).concat(second.slice(first.length));
    const controls = element("div", "controls", "");
    /** @type {[string, number[]][]} */
    const presets = [["Left first", [...first, ...second]], ["Right first", [...second, ...first]], ["Interleaved", inTurn], ["Clear, and step by hand", []]];
    const updates = first.length > 1 && second.length > 1;
    for (const [name, order] of presets.filter(([name]) => updates || name !== "Interleaved")) {
      const preset = element("button", "", name);
      preset.addEventListener("click", () => this.#show(order));
      controls.append(preset);
    }
    this.#buttons = race.sides.map(({ who }, side) => {
      const step = Object.assign(document.createElement("button"), { textContent: "Step", ariaLabel: `Step ${who}` });
      step.addEventListener("click", () => this.#show([...this.#order, side]));
      return step;
    });
    const table = document.createElement("table");
    const [left, right] = race.sides.map(({ who }) => element("th", "", who));
    left.append(this.#buttons[0]);
    right.append(this.#buttons[1]);
    table.createTHead().insertRow().append(left, element("th", "", race.element), right);
    table.append(this.#moves);
    this.replaceChildren(controls, table, this.#verdict);
    if (updates) this.append(element("p", "note", "In another order, each write is taken to add what it added in this run."));
    this.#show(updates ? inTurn : [...second, ...first]);
  }

  /** @param {number[]} order */
  #show(order) {
    const race = /** @type {Race} */ (this.#race);
    this.#order = order;
    const { moves, memory, seen } = play(race, order);
    this.#moves.replaceChildren();
    for (const move of [{ side: -1, deed: "", memory: race.initial ?? "the old value", changed: false }, ...moves]) {
      const [left, right] = [0, 1].map((side) => element("td", "", move.side === side ? move.deed : ""));
      this.#moves.insertRow().append(left, element("td", move.changed ? "changed" : "", move.memory), right);
    }
    const left = race.sides.map(({ steps }, side) => steps.length - order.filter((taken) => taken === side).length);
    const stepping = this.#buttons.some((button) => button === document.activeElement);
    this.#buttons.forEach((button, side) => (button.disabled = left[side] === 0));
    if (stepping && left.includes(0)) (this.#buttons.find((button) => !button.disabled) ?? this.querySelector("button"))?.focus();

    const asRun = play(race, race.sides.flatMap(({ steps }, side) => steps.map(() => side)));
    const reader = seen.findIndex((values, side) => race.sides[side].steps.every(isRead) && values.join() !== asRun.seen[side].join());
    let [verdict, differs] = [`It ends as ${memory}, as it did in this run. A GPU promises no such order.`, false];
    if (left.some((count) => count > 0)) {
      verdict = "Choose which goes next.";
    } else if (memory !== asRun.memory) {
      [verdict, differs] = [`In this order it ends as ${memory}. With the left one first, it ends as ${asRun.memory}.`, true];
    } else if (reader >= 0) {
      const who = race.sides[reader].who;
      [verdict, differs] = [`In this order ${who} reads ${seen[reader].join(" and ")}. With the left one first, it reads ${asRun.seen[reader].join(" and ")}.`, true];
    }
    this.#verdict.textContent = verdict;
    this.#verdict.classList.toggle("differs", differs);
  }
}

customElements.define("race-replay", RaceReplay);
