// Keeps what a person has typed and not yet sent, and shows it only to the account that typed it.
//
// A tab has its own drafts in session storage, so two tabs never overwrite each other. Each version is copied to local storage, which
// outlasts the tab. A tab that has no draft of some name takes over the latest that a closed one left.
import { openTabs, randomID, thisTab } from "./tab.js";

/** @typedef {{key: string, id: string, content: any, tab: string, at: number}} Copy */

const keyOf = (/** @type {string} */ name) => `draft ${document.body.dataset.account} ${name}`;
const keyOfCopy = (/** @type {string} */ key, /** @type {string} */ id) => `${key} ${id}`;

/** @returns {Copy[]} The account's, the latest first. */
function copiesOfOtherTabs() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(keyOf("")));
    return keys.map((key) => JSON.parse(localStorage.getItem(key) ?? "null")).filter((copy) => copy && copy.tab !== thisTab).sort((a, b) => b.at - a.at);
  } catch {
    return []; // storage is turned off
  }
}

const others = copiesOfOtherTabs(), open = others.length > 0 ? await openTabs() : new Set();
const leftBehind = others.filter((copy) => !open.has(copy.tab));

/**
 * Returns what follows a prefix in the name of each draft that is stored with it.
 * @param {string} prefix
 */
export function storedAfter(prefix) {
  try {
    const keys = [...Object.keys(sessionStorage), ...leftBehind.map((copy) => copy.key)];
    return keys.filter((key) => key.startsWith(keyOf(prefix))).map((key) => key.slice(keyOf(prefix).length));
  } catch {
    return []; // storage is turned off
  }
}

/** @template Content */
export class Draft {
  #key;
  #atRisk = false;
  /** @type {{id: string, content: Content} | null} What storage would not take. */
  #unstored = null;

  /** @param {string} name Tells the draft from the account's others. */
  constructor(name) {
    this.#key = keyOf(name);
    addEventListener("beforeunload", (event) => {
      if (this.#atRisk) event.preventDefault();
    });
    // A tab's own draft is written again too, since another may have taken its copy while this one was away from the app.
    const earlier = this.load() ?? leftBehind.find((copy) => copy.key === this.#key && localStorage.getItem(keyOfCopy(copy.key, copy.id)));
    if (earlier) this.#write(earlier.id, earlier.content);
  }

  /** @returns {{id: string, content: Content} | null} */
  load() {
    if (this.#unstored) return this.#unstored;
    try {
      return JSON.parse(sessionStorage.getItem(this.#key) ?? "null");
    } catch {
      return null; // storage is turned off
    }
  }

  /**
   * Keeps content. If storage is full or off, the browser asks before the page is left.
   * @param {Content} content
   * @returns {string} An id for this version of the draft.
   */
  store(content) {
    const id = randomID();
    this.discard(); // an older version must not pass for the latest
    this.#write(id, content);
    return id;
  }

  /**
   * @param {string} id
   * @param {Content} content
   */
  #write(id, content) {
    try {
      sessionStorage.setItem(this.#key, JSON.stringify({ id, content }));
      localStorage.setItem(keyOfCopy(this.#key, id), JSON.stringify({ key: this.#key, id, content, tab: thisTab, at: Date.now() }));
    } catch {
      [this.#atRisk, this.#unstored] = [true, { id, content }];
    }
  }

  /** Lets the page be left without a question, since the content is on its way to the server. */
  sending() {
    this.#atRisk = false;
  }

  discard() {
    const kept = this.load();
    [this.#atRisk, this.#unstored] = [false, null];
    try {
      sessionStorage.removeItem(this.#key);
      if (kept) localStorage.removeItem(keyOfCopy(this.#key, kept.id));
    } catch {
      // storage is turned off
    }
  }
}
