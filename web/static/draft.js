// A draft is "saved" only when the server has said that this very text is on its disk.
// Until then the browser holds a copy, so that a closed tab or a dropped connection loses nothing.

import { reason, send } from "./api.js";
import { debounce } from "./dom.js";

/** @typedef {{source: string, setAside: string, version: number}} Stored */

const PAUSE_MS = 400;
const LONGEST_WAIT_MS = 3000;
// Forgetting an older one can cost a needless question, but never text.
const MOST_UNANSWERED = 8;

export class Draft {
  /** Why the last save failed. */
  problem = "";
  /** @type {Stored | undefined} What another tab saved, while the reader has not chosen between the two. */
  rival;

  #url;
  #backupKey;
  #stored;
  #onChange;
  /** @type {Promise<void> | undefined} */
  #saving;
  /** @type {string | undefined} The text that this tab last put in the backup. */
  #backedUp;
  /** @type {string[]} Texts that were sent without an answer, any of which the server may hold. */
  #unanswered = [];
  #saveAfterPause = debounce(PAUSE_MS, () => this.save());

  /**
   * @param {string} url
   * @param {string} owner tells this user and server from others that have had the same address
   * @param {Stored} stored
   * @param {() => void} onChange
   */
  constructor(url, owner, stored, onChange) {
    this.#url = url;
    this.#backupKey = `${owner} ${url}`;
    this.#stored = stored;
    this.#onChange = onChange;
    this.source = stored.source;
    this.setAside = stored.setAside;
    this.#recover();
    // This retries failures, and covers typing that never pauses.
    setInterval(() => this.save(), LONGEST_WAIT_MS);
  }

  get saved() {
    const settled = !this.#saving && !this.rival && this.#unanswered.length === 0;
    return settled && this.source === this.#stored.source && this.setAside === this.#stored.setAside;
  }

  /** @param {string} source */
  edit(source) {
    this.source = source;
    this.#backUp();
    this.#saveAfterPause();
    this.#onChange();
  }

  /** Ends a conflict, so that the next save replaces the other tab's. Returns that tab's text. */
  settle() {
    this.#stored = this.rival ?? this.#stored;
    this.rival = undefined;
    return this.#stored.source;
  }

  /** Whether the server has ever had a text of the reader's. */
  get begun() {
    return this.#stored.version > 0;
  }

  /** Resolves once the text as it is now has been saved, or could not be. */
  async flush() {
    await this.#saving;
    await this.save();
  }

  save() {
    if (!this.saved && !this.rival) this.#saving ??= this.#send();
    return this.#saving;
  }

  async #send() {
    const { source, setAside } = this;
    this.#unanswered = [...new Set([...this.#unanswered, source])].slice(-MOST_UNANSWERED);
    this.#backUp();
    try {
      const version = this.#stored.version;
      const response = await send("PUT", this.#url, { source, setAside, version }, { outlivePage: true, repeatable: true });
      this.#accept(await response.json());
      await this.#rescueDisplaced();
      this.problem = "";
      this.#saveAfterPause();
    } catch (error) {
      this.problem = reason(error);
    }
    this.#saving = undefined;
    this.#backUp();
    this.#onChange();
  }

  /** @param {Stored} stored what the server holds, which is a rival unless this tab sent it */
  #accept(stored) {
    if (this.#unanswered.includes(stored.source)) this.#stored = stored;
    else this.rival = stored;
    this.#unanswered = [];
  }

  /** Puts into the history what other tabs had backed up when this one took their place. They may have been closed since. */
  async #rescueDisplaced() {
    const texts = JSON.parse(withStorage((storage) => storage.getItem(this.#displacedKey)) ?? "[]");
    for (const source of texts) {
      // No draft has this version, so the server takes it for a conflict.
      if (source !== (this.rival ?? this.#stored).source) await send("PUT", this.#url, { source, version: -1 });
    }
    withStorage((storage) => storage.removeItem(this.#displacedKey));
  }

  get #displacedKey() {
    return `${this.#backupKey} displaced`;
  }

  #recover() {
    const backup = JSON.parse(withStorage((storage) => storage.getItem(this.#backupKey)) ?? "null");
    if (!backup) return;
    this.source = this.#backedUp = backup.source;
    this.setAside = backup.setAside;
    if (backup.version !== this.#stored.version) {
      const stored = this.#stored;
      this.#stored = { ...stored, version: backup.version };
      this.#unanswered = [backup.source, ...backup.unanswered];
      this.#accept(stored);
    }
    this.#backUp();
    this.#saveAfterPause();
  }

  #backUp() {
    const { source, setAside } = this;
    const backup = { source, setAside, version: this.#stored.version, unanswered: this.#unanswered };
    withStorage((storage) => {
      const kept = JSON.parse(storage.getItem(this.#backupKey) ?? "{}").source;
      if (!this.saved) {
        if (kept !== undefined && kept !== this.#backedUp && kept !== source) {
          const displaced = new Set([...JSON.parse(storage.getItem(this.#displacedKey) ?? "[]"), kept]);
          storage.setItem(this.#displacedKey, JSON.stringify([...displaced].slice(-MOST_UNANSWERED)));
        }
        storage.setItem(this.#backupKey, JSON.stringify(backup));
        this.#backedUp = source;
        return;
      }
      // An edit that was taken back must not return at the next load. Another tab's unsaved text is not ours to drop.
      if (kept === source || kept === this.#backedUp) storage.removeItem(this.#backupKey);
      this.#backedUp = undefined;
    });
  }
}

/**
 * Storage may be full or switched off. The page still warns before it is left with unsaved work.
 * @template T
 * @param {(storage: Storage) => T} use
 */
export function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
