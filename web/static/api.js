// Requests to the server. A failure is an Error whose message can be shown to the reader.

const CONFLICT = 409;
// Browsers refuse keepalive requests past 64 KiB in all.
const KEEPALIVE_CHARACTERS = 8000;
// A connection can die without a word, and a browser would then wait for minutes.
const PATIENCE_MS = 30_000;

/**
 * Sends JSON. A conflict is an answer, and is returned like a success.
 * @param {string} method
 * @param {string} url
 * @param {object} [value]
 * @param {{outlivePage?: boolean, repeatable?: boolean}} [options] a request that can safely be sent again is given up when no answer comes
 */
export async function send(method, url, value, { outlivePage = false, repeatable = false } = {}) {
  const body = value && JSON.stringify(value);
  const keepalive = outlivePage && (body?.length ?? 0) < KEEPALIVE_CHARACTERS;
  const signal = repeatable ? AbortSignal.timeout(PATIENCE_MS) : undefined;
  return request(url, { method, body, keepalive, signal }, { "Content-Type": "application/json" });
}

/**
 * Sends a form as the browser would. The answer is a fragment, or names where to go in its Location.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
export function sendForm(form, button) {
  const fields = new FormData(form, button);
  const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams([...fields].map(([name, value]) => [name, String(value)]));
  // A field called "action" hides the form's property of that name.
  const url = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.pathname;
  return request(url, { method: "POST", body }, { "X-Stride-Form": "1" });
}

/**
 * @param {string} url
 * @param {RequestInit} options
 * @param {Record<string, string>} headers
 */
async function request(url, options, headers) {
  const response = await fetch(url, { ...options, headers: { ...headers, "X-CSRF-Token": document.body.dataset.csrf ?? "" } }).catch((cause) => {
    throw new Error("The server cannot be reached.", { cause });
  });
  if (response.ok || response.status === CONFLICT) return response;
  // A proxy's own error page is of no use to the reader.
  const worded = response.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Error(worded ? await response.text() : `The server cannot be reached (status ${response.status}).`);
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
