// Submitting an answer, and the list of attempts with their marks.

import { reason, send } from "./api.js";
import { announce, button, find } from "./dom.js";

/** @import {Cell} from "./cell.js" */

const POLL_MS = 1000;

/**
 * @param {HTMLElement} list
 * @param {Cell} answer
 * @param {(root: ParentNode) => void} highlight
 */
export function setUpAttempts(list, answer, highlight) {
  const url = `${document.body.dataset.url}/attempts`;
  let timer = 0;

  const decorate = () => {
    for (const time of list.querySelectorAll("time")) {
      time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    }
    highlight(list);
    clearTimeout(timer);
    if (list.querySelector(".marking")) timer = setTimeout(poll, POLL_MS);
  };

  /** @param {Response} response */
  const replaceList = async (response) => {
    list.innerHTML = await response.text();
    decorate();
    announce(list.querySelector("summary")?.textContent ?? "");
  };

  const poll = () => send("GET", url).then(replaceList, () => (timer = setTimeout(poll, POLL_MS)));

  const submit = button(document, "submit", async () => {
    if (submit.ariaDisabled === "true") return;
    const caption = submit.textContent;
    // A disabled button would drop the keyboard's focus.
    submit.ariaDisabled = "true";
    submit.textContent = "Marking…";
    answer.draft.save();
    answer.tell("");
    try {
      await replaceList(await send("POST", url, { source: answer.draft.source }));
      list.querySelector("summary")?.scrollIntoView({ block: "nearest" });
    } catch (error) {
      answer.tell(`${reason(error)} An answer has been received only if it is listed under Attempts.`);
      poll();
    }
    submit.ariaDisabled = "false";
    submit.textContent = caption;
  });

  list.addEventListener("click", ({ target }) => {
    const attempt = target instanceof Element && target.closest("[data-action=restore]")?.closest(".attempt");
    if (!attempt) return;
    answer.swapIn(find(attempt, ".submitted code", HTMLElement).textContent ?? "");
    answer.editor.select(0, 0);
  });
  decorate();
}
