// Draws one step of an access pattern: as elements of the matrix, and as pieces of memory.

import { unitsOf } from "./addresses.js";

/** @import {Access} from "./addresses.js" */

const WIDTH = 480;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * A window on the first two dimensions. The text beside it says the same, so it is hidden from screen readers.
 * @param {number[]} extents
 * @param {Access[][]} steps
 * @param {number} step
 */
export function drawMatrix(extents, steps, step) {
  const [margin, room, mostShown] = [16, 136, 64];
  const [rows, columns] = [0, 1].map((d) => {
    const indices = steps.flat().map(({ index }) => index[d]);
    const now = Math.min(...steps[step].map(({ index }) => index[d]));
    const count = Math.min(extents[d], mostShown, Math.max(8, Math.max(...indices) - Math.min(...indices) + 1));
    const start = now - Math.min(...indices) < count ? Math.min(...indices) : now;
    return { count, first: Math.min(start, extents[d] - count) };
  });
  const [width, height] = [Math.min(14, room / columns.count), Math.min(14, (1.5 * room) / rows.count)];
  /** @type {Map<string, string>} */
  const states = new Map();
  steps.slice(0, step + 1).forEach((accesses, at) => {
    for (const { index } of accesses) states.set(`${index[0]} ${index[1]}`, at === step ? "used" : "earlier");
  });
  const picture = shape("svg", { viewBox: `0 0 ${margin + room} ${margin + rows.count * height + 1}`, "aria-hidden": "true" });
  for (let i = 0; i < rows.count; i++) {
    for (let j = 0; j < columns.count; j++) {
      const state = states.get(`${rows.first + i} ${columns.first + j}`) ?? "";
      picture.append(shape("rect", { class: `element ${state}`, x: margin + j * width, y: margin + i * height, width, height }));
    }
  }
  const span = (/** @type {{first: number, count: number}} */ { first, count }) => `${first}–${first + count - 1}`;
  picture.append(
    shape("text", { x: margin, y: 11 }, `columns ${span(columns)}`),
    shape("text", { transform: `translate(11 ${margin}) rotate(-90)`, "text-anchor": "end" }, rows.count * height > 60 ? `rows ${span(rows)}` : span(rows)),
  );
  return picture;
}

/**
 * What a picture of memory shows.
 * @typedef {object} Fetch
 * @property {{lane: number, address: number}[]} now
 * @property {number[]} earlier addresses whose units are still at hand
 * @property {number[]} planned addresses for which to leave room, so that the picture holds still
 * @property {number} lanes
 * @property {number} elementBytes
 * @property {number} unitBytes
 */

/**
 * Threads above, and below them the units of memory that they fetch. A stretch that is not fetched shrinks to a gap.
 * @param {Fetch} fetch
 */
export function drawMemory({ now, earlier, planned, lanes, elementBytes, unitBytes }) {
  const [top, bottom, height, gap] = [22, 62, 20, 0.3];
  const units = unitsOf(planned, elementBytes, unitBytes);
  /** @type {Map<number, number>} */
  const starts = new Map();
  let length = 0;
  units.forEach((unit, i) => {
    length += i > 0 && unit > units[i - 1] + 1 ? gap : 0;
    starts.set(unit, length++);
  });
  const scale = Math.min((WIDTH - 2) / length, 110);
  const xOf = (/** @type {number} */ address) => 1 + scale * ((starts.get(Math.floor(address / unitBytes)) ?? 0) + (address % unitBytes) / unitBytes);
  const elementWidth = (scale * elementBytes) / unitBytes;
  const laneX = (/** @type {number} */ lane) => (lanes === 1 ? 40 : ((lane + 0.5) * WIDTH) / lanes);

  const picture = shape("svg", { viewBox: `0 0 ${WIDTH} ${bottom + height + 19}`, "aria-hidden": "true" });
  const fetched = unitsOf([...earlier, ...now.map(({ address }) => address)], elementBytes, unitBytes);
  for (const unit of fetched) picture.append(shape("rect", { class: "wasted", x: xOf(unit * unitBytes), y: bottom, width: scale, height }));
  /** @type {(address: number, state: string) => Element} */
  const cell = (address, state) =>
    shape("rect", { class: state, x: xOf(address) + elementWidth * 0.06, y: bottom + 1.5, width: elementWidth * 0.88, height: height - 3 });
  picture.append(...earlier.map((address) => cell(address, "earlier")));
  for (const { lane, address } of now) {
    picture.append(cell(address, "used"), shape("line", { class: "wire", x1: laneX(lane), y1: top, x2: xOf(address) + elementWidth / 2, y2: bottom }));
  }
  for (let lane = 0; lane < lanes; lane++) {
    const busy = lanes === 1 || now.some((access) => access.lane === lane);
    picture.append(shape("circle", { class: busy ? "used" : "idle", cx: laneX(lane), cy: top - 3, r: Math.min(4.5, (0.4 * WIDTH) / lanes) }));
  }
  const [first, last] = [fetched[0] * unitBytes, (fetched[fetched.length - 1] + 1) * unitBytes];
  picture.append(
    shape("text", { x: 1, y: 10 }, lanes === 1 ? "one CPU thread" : "lane 0"),
    shape("text", { x: WIDTH - 1, y: 10, "text-anchor": "end" }, lanes === 1 ? "" : `lane ${lanes - 1}`),
    shape("text", { x: 1, y: bottom + height + 13 }, `bytes ${first.toLocaleString("en")} to ${last.toLocaleString("en")}${last - first > fetched.length * unitBytes ? ", with the gaps shrunk" : ""}`),
  );
  return picture;
}
