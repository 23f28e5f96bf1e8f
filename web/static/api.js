// Requests to the server. A failure is an Error whose message can be shown to the reader.

const CONFLICT = 409;
// Browsers refuse keepalive requests past 64 KiB in all.
const KEEPALIVE_CHARACTERS = 8000;

/**
 * Sends JSON. A conflict is an answer, and is returned like a success.
 * @param {string} method
 * @param {string} url
 * @param {object} [value]
 * @param {{outlivePage?: boolean}} [options]
 */
export async function send(method, url, value, { outlivePage = false } = {}) {
  const body = value && JSON.stringify(value);
  const keepalive = outlivePage && (body?.length ?? 0) < KEEPALIVE_CHARACTERS;
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(url, { method, headers, body, keepalive }).catch((cause) => {
    throw new Error("The server cannot be reached.", { cause });
  });
  if (!response.ok && response.status !== CONFLICT) throw new Error(await response.text());
  return response;
}

/**
 * Yields the values of a response that has one to a line. Blank lines only keep the connection alive.
 * @param {Response} response
 * @returns {AsyncGenerator<any>}
 */
export async function* lines(response) {
  const reader = /** @type {NonNullable<Response["body"]>} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch((cause) => {
      throw new Error("The connection to the server was lost.", { cause });
    });
    if (done) return;
    const whole = (rest + value).split("\n");
    rest = whole.pop() ?? "";
    for (const line of whole) if (line) yield JSON.parse(line);
  }
}

/** @param {unknown} error */
export function reason(error) {
  return error instanceof Error ? error.message : String(error);
}
