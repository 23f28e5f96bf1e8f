// Where a pattern's elements lie in memory, under its own layout and under the others.

/**
 * The first requests that one place in a kernel made to a View.
 * @typedef {object} Pattern
 * @property {string} name
 * @property {{line: number}} position
 * @property {number[]} extents
 * @property {number[]} strides
 * @property {number} elementBytes
 * @property {boolean} [inLoop] a CPU thread would follow one lane from request to request
 * @property {number[][]} requests each lane's element, by its place in memory, or -1
 */

/** @typedef {{name: string, strides: number[], own: boolean}} Layout */
/** @typedef {{lane: number, index: number[]}} Access */

/**
 * Undoes the View's own layout.
 * @param {Pattern} pattern
 * @param {number} place
 */
function indexOf({ extents, strides }, place) {
  const index = extents.map(() => 0);
  for (const d of [...extents.keys()].sort((a, b) => strides[b] - strides[a])) {
    if (strides[d] === 0) continue;
    index[d] = Math.min(Math.floor(place / strides[d]), extents[d] - 1);
    place -= index[d] * strides[d];
  }
  return index;
}

/**
 * The View's own layout, and then the other ones that it could have.
 * @param {Pattern} pattern
 * @returns {Layout[]}
 */
export function layoutsOf({ extents, strides }) {
  if (extents.length < 2) return [{ name: "In memory", strides, own: false }];
  const product = (/** @type {number[]} */ numbers) => numbers.reduce((a, b) => a * b, 1);
  const layouts = [
    { name: "LayoutLeft", strides: extents.map((_, d) => product(extents.slice(0, d))) },
    { name: "LayoutRight", strides: extents.map((_, d) => product(extents.slice(d + 1))) },
  ].map((layout) => ({ ...layout, own: layout.strides.every((stride, d) => stride === strides[d]) }));
  if (!layouts.some((layout) => layout.own)) layouts.push({ name: "LayoutStride", strides, own: true });
  return layouts.sort((a, b) => Number(b.own) - Number(a.own));
}

/**
 * The accesses of each step. A warp makes a whole request in one, and a CPU thread one access.
 * @param {Pattern} pattern
 * @param {boolean} onGPU
 * @returns {Access[][]}
 */
export function stepsOf(pattern, onGPU) {
  const requests = pattern.requests.map((places) =>
    places.flatMap((place, lane) => (place < 0 ? [] : [{ lane, index: indexOf(pattern, place) }])),
  );
  if (onGPU) return requests;
  const followed = requests[0][0].lane;
  const accesses = requests.flat().filter(({ lane }) => !pattern.inLoop || lane === followed);
  return accesses.slice(0, 32).map((access) => [access]);
}

/**
 * @param {Pattern} pattern
 * @param {Layout} layout
 * @param {Access} access
 */
export function addressOf(pattern, layout, { index }) {
  return pattern.elementBytes * index.reduce((place, i, d) => place + i * layout.strides[d], 0);
}

/**
 * The units of memory, such as sectors, that hold the elements at some addresses, in order.
 * @param {number[]} addresses
 * @param {number} elementBytes
 * @param {number} unitBytes
 */
export function unitsOf(addresses, elementBytes, unitBytes) {
  const units = new Set();
  for (const address of addresses) {
    for (let unit = Math.floor(address / unitBytes); unit * unitBytes < address + elementBytes; unit++) units.add(unit);
  }
  return /** @type {number[]} */ ([...units]).sort((a, b) => a - b);
}
