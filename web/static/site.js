// What every page has: local times, forms that keep what was typed when they are refused, menus, and pages that refresh.
// Without it, forms and links still work.

import { reason, send, sendForm } from "./api.js";
import { decorate } from "./decorate.js";
import { announce, element } from "./dom.js";
import { showSlides } from "./slides.js";

const AUTHOR_POLL_MS = 700;

/** @type {(() => Promise<boolean>)[]} Each saves some work, and says whether it could. */
export const savers = [];

async function saveAll() {
  return (await Promise.all(savers.map((save) => save()))).every(Boolean);
}

/** @param {string} address */
function go(address) {
  const { pathname, search } = new URL(address, location.href);
  const samePage = pathname === location.pathname && search === location.search;
  if (!samePage) return location.assign(address);
  history.replaceState(null, "", address);
  if (location.hash) history.scrollRestoration = "manual";
  location.reload();
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function submit(form, button) {
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  form.querySelector(".refusal")?.remove();
  try {
    await saveAll();
    const response = await sendForm(form, button);
    if (!("inPlace" in form.dataset)) return go(response.headers.get("Location") ?? location.href);
    const id = form.id;
    form.outerHTML = await response.text();
    const outcome = document.getElementById(id)?.querySelector(".outcome");
    if (outcome instanceof HTMLElement) outcome.focus();
    decorate(document.getElementById(id) ?? document);
  } catch (error) {
    const refusal = Object.assign(element("p", "refusal", reason(error)), { role: "alert" });
    form.append(refusal);
    refusal.scrollIntoView({ block: "nearest" });
    form.ariaBusy = "false";
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.getAttribute("method") !== "post") return;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return event.preventDefault();
  if ("plain" in form.dataset) return;
  event.preventDefault();
  submit(form, event.submitter);
});

// The Back button can bring a page back just as it was left.
addEventListener("pageshow", () => document.querySelectorAll("form[aria-busy]").forEach((form) => form.removeAttribute("aria-busy")));

document.addEventListener("click", async (event) => {
  const { target } = event;
  if (!(target instanceof Element)) return;
  for (const menu of document.querySelectorAll(".menu[open]")) if (!menu.contains(target)) menu.removeAttribute("open");

  // These links lead to something that the server makes from the saved text.
  const link = target.closest("a[download][href*='/export'], a[data-action=ask]");
  if (link instanceof HTMLAnchorElement && event.isTrusted && savers.length > 0 && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    if ((await saveAll()) || confirm("Your latest changes are not saved, and will be missing. Go on?")) link.click();
  }

  const mark = target.closest(".gradebook tbody td");
  const page = mark instanceof HTMLTableCellElement && mark.closest("table")?.tHead?.rows[0].cells[mark.cellIndex].dataset.page;
  if (page) location.assign(`${mark.parentElement?.querySelector("a")?.href}/${page}`);
});

document.addEventListener("keydown", ({ key }) => {
  const menu = key === "Escape" && document.querySelector(".menu[open]");
  if (!menu) return;
  menu.removeAttribute("open");
  menu.querySelector("summary")?.focus();
});

document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.dataset.filter) return;
  for (const row of document.querySelectorAll(target.dataset.filter)) {
    const words = `${row.children[0].textContent} ${row.children[1].textContent}`;
    row.toggleAttribute("hidden", !words.toLowerCase().includes(target.value.trim().toLowerCase()));
  }
});

/** Keeps a page up to date for as long as it asks to be, but not under a keyboard user's hands. */
async function refresh() {
  let shown = "";
  for (let main; (main = document.querySelector("main"))?.dataset.refresh; ) {
    await pause(Number(main.dataset.refresh));
    if (document.hidden || main.querySelector(":focus-visible")) continue;
    try {
      const fresh = new DOMParser().parseFromString(await (await send("GET", location.href)).text(), "text/html").querySelector("main");
      main.querySelector(".refusal.stale")?.remove();
      if (!fresh || fresh.outerHTML === shown) continue;
      shown = fresh.outerHTML;
      main.replaceWith(fresh);
      decorate(fresh);
      if (!fresh.dataset.refresh) announce(fresh.querySelector("p")?.textContent ?? "");
    } catch (error) {
      if (!main.querySelector(".refusal.stale")) main.prepend(element("p", "refusal stale", `This is out of date. ${reason(error)}`));
    }
  }
}

/** Reloads an author's page when they save, unless they are in the middle of something. */
async function followCourse() {
  const { courseStamp } = document.body.dataset;
  const reading = document.querySelector("[data-url], .outline, .lesson, .deck, .mistakes");
  while (courseStamp && reading) {
    await pause(AUTHOR_POLL_MS);
    if (document.hidden || document.querySelector(".cell[data-state=running], form.fields")) continue;
    const stamp = await send("GET", "/course-stamp").then((response) => response.text(), () => courseStamp);
    if (stamp !== courseStamp && (await saveAll())) return location.reload();
  }
}

/** @param {number} milliseconds */
function pause(milliseconds) {
  return new Promise((done) => setTimeout(done, milliseconds));
}

function offerZones() {
  const field = document.querySelector("input[list=zones]");
  if (!(field instanceof HTMLInputElement)) return;
  field.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
  field.list?.append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));
}

decorate(document);
offerZones();
showSlides();
refresh();
followCourse();
if (!document.body.dataset.url) document.body.dataset.ready = "true";
