// Runs cells one at a time, in the order asked for, and hands each event of a run to its cell.

import { lines, reason, send } from "./api.js";
import { announce } from "./dom.js";

/** @import {Cell, Standing} from "./cell.js" */

/**
 * A run may begin with earlier cells, so each event names its own.
 * @typedef {object} RunEvent
 * @property {string} cell
 * @property {boolean} [began]
 * @property {string} [waiting] where the cell stands in a queue, and empty when its turn has come
 * @property {string} [text]
 * @property {boolean} [stderr]
 * @property {string} [html]
 * @property {string} [verdict] set when the cell has ended
 * @property {Record<string, Standing>} [standings]
 * @property {string} [error] why the run could not go on
 */

export class Runs {
  /** @type {Cell[]} The first is the one whose request is open. */
  #queue = [];
  #stopping = false;
  #page;

  /** @param {{url: string, cells: Cell[], space: () => string, tools: () => string[], onBusy: (busy: boolean) => void}} page */
  constructor(page) {
    this.#page = page;
  }

  /** @param {Cell} cell */
  add(cell) {
    if (this.#queue.includes(cell)) return;
    cell.draft.save();
    if (!cell.activity) cell.setActivity("queued");
    if (this.#queue.push(cell) === 1) this.#drain();
  }

  stop() {
    return this.#command("stop");
  }

  async restart() {
    const response = await this.#command("restart");
    if (!response) return;
    this.#setStandings(await response.json());
    announce("Restarted. Nothing is defined now.");
  }

  /** @param {"stop" | "restart"} name */
  async #command(name) {
    this.#stopping = this.#queue.length > 0;
    for (const cell of this.#queue.splice(1)) cell.setActivity("");
    try {
      return await send("POST", `${this.#page.url}/${name}`);
    } catch (error) {
      (this.#queue[0] ?? this.#page.cells[0]).tell(reason(error));
      return undefined;
    }
  }

  async #drain() {
    this.#page.onBusy(true);
    for (; this.#queue.length > 0; this.#queue.shift()) {
      const cell = this.#queue[0];
      this.#stopping = false;
      try {
        await this.#run(cell);
      } catch (error) {
        cell.tell(reason(error));
        this.#queue.splice(1);
      }
      for (const other of this.#page.cells) {
        if (other.activity && !this.#queue.includes(other, 1)) other.end();
      }
    }
    this.#page.onBusy(false);
  }

  /** @param {Cell} target */
  async #run(target) {
    const space = target.ownSpace() ?? this.#page.space();
    const request = { source: target.draft.source, earlier: target.earlierSources(), space, tools: this.#page.tools() };
    let ended = false;
    const response = await send("POST", `${target.url}/run`, request);
    // A Stop may have overtaken the request that it was meant for.
    if (this.#stopping) this.stop();
    for await (const line of lines(response)) {
      /** @type {RunEvent} */
      const event = line;
      if (event.error) throw new Error(event.error);
      const cell = this.#page.cells.find(({ id }) => id === event.cell);
      if (!cell) continue;
      if (event.began) cell.begin(cell === target ? request.source : request.earlier[cell.id]);
      if (event.waiting !== undefined) cell.setWaiting(event.waiting);
      if (event.text) cell.output.print(event.text, event.stderr ?? false);
      if (event.html) cell.output.show(event.html);
      if (event.standings) this.#setStandings(event.standings);
      if (event.verdict) {
        cell.end();
        announce(`${cell.name}: ${cell.output.summary()}`);
        ended = cell === target;
      }
    }
    if (!ended && !this.#stopping) target.tell("This did not run, since the notebook was stopped or restarted on the way to it.");
  }

  /** @param {Record<string, Standing>} standings */
  #setStandings(standings) {
    for (const cell of this.#page.cells) if (!cell.alone) cell.setStanding(standings[cell.id] ?? "forgotten");
  }
}
