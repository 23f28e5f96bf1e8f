// Finishes what the server has rendered: times in the reader's own zone, and colours in listings.

const clock = new Intl.DateTimeFormat(undefined, {
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
});

/** @returns {Promise<typeof import("../editor/codemirror.js") | undefined>} */
export async function loadBundle() {
  const { bundleUrl } = document.body.dataset;
  return bundleUrl ? import(bundleUrl) : undefined;
}

/** @param {ParentNode} root */
export async function decorate(root) {
  for (const time of root.querySelectorAll("time")) time.textContent = clock.format(new Date(time.dateTime));
  for (const listing of root.querySelectorAll("code.language-go, code.language-cpp")) (await loadBundle())?.highlight(listing);
}
