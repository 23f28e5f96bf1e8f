// Checking and submitting an answer, and the list of attempts with their marks.

import { reason, send } from "./api.js";
import { decorate } from "./decorate.js";
import { announce, button } from "./dom.js";
import { restore } from "./history.js";
import { Output } from "./output.js";

/** @import {Cell} from "./cell.js" */

const FIRST_POLL_MS = 150;
const SLOWEST_POLL_MS = 3000;
// A trainer may reveal the solution, or an instructor regrade, while the page is open.
const IDLE_POLL_MS = 15_000;

/** @param {string} html */
const version = (html) => /data-version="(\w+)"/.exec(html)?.[1];

/**
 * @param {HTMLElement} list
 * @param {Cell} answer
 */
export function setUpAttempts(list, answer) {
  const url = `${document.body.dataset.url}/attempts`;
  let [timer, wait, requests, sending] = [0, FIRST_POLL_MS, 0, false];
  /** @type {{source: string, check: boolean, token: string} | undefined} What was sent with no answer. Sending it again uses no second attempt. */
  let unanswered;

  const pollLater = () => {
    clearTimeout(timer);
    timer = setTimeout(() => (document.hidden || sending ? pollLater() : load("GET").catch(pollLater)), list.querySelector(".marking") ? wait : IDLE_POLL_MS);
    wait = Math.min(wait * 1.3, SLOWEST_POLL_MS);
  };

  /**
   * @param {string} method
   * @param {object} [body]
   */
  const load = async (method, body) => {
    const number = ++requests;
    const html = await (await send(method, url, body, { repeatable: true })).text();
    if (number !== requests) return;
    // Replacing the list would close what the reader has opened.
    if (version(html) !== version(list.innerHTML)) {
      list.innerHTML = html;
      decorate(list);
      announce(list.querySelector("summary")?.textContent ?? "");
      markFindings();
    }
    pollLater();
  };

  const markFindings = () => {
    const latest = list.querySelector(".attempt");
    if (latest instanceof HTMLElement && latest.querySelector(".revision code")?.textContent === answer.draft.source) {
      answer.mark(new Output(latest).diagnostics(answer.name));
    }
  };

  /** @param {boolean} check */
  const hand = async (check) => {
    const question = !check && list.querySelector("h2")?.dataset.confirm;
    const { source } = answer.draft;
    if (sending && !check && (unanswered?.check || unanswered?.source !== source)) {
      answer.tell("This was not submitted, since an earlier request is still on its way. Press Submit again.");
    }
    if (sending || (question && !confirm(question))) return;
    if (unanswered?.source !== source || unanswered.check !== check) unanswered = { source, check, token: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    [sending, wait] = [true, FIRST_POLL_MS];
    answer.draft.save();
    answer.tell("");
    try {
      await load("POST", unanswered);
      unanswered = undefined;
      list.querySelector("summary")?.scrollIntoView({ block: "nearest" });
    } catch (error) {
      answer.tell(check ? reason(error) : `${reason(error)} An answer has been received only if it is listed under Attempts.`);
      pollLater();
    }
    sending = false;
  };

  button(document, "check", () => hand(true));
  // A double click must not use two attempts.
  button(document, "submit", ({ detail }) => detail > 1 || hand(false));
  list.addEventListener("click", ({ target }) => restore(target, answer));
  pollLater();
}
