// Keeps what a person has typed and not yet sent. It lasts as long as the browser's tab, so two tabs
// never overwrite each other, and it is shown only to the account that typed it.

const keyOf = (/** @type {string} */ name) => `draft ${document.body.dataset.account} ${name}`;

/**
 * Returns what follows a prefix in the name of each draft that is stored with it.
 * @param {string} prefix
 */
export function storedAfter(prefix) {
  try {
    return Object.keys(sessionStorage).filter((key) => key.startsWith(keyOf(prefix))).map((key) => key.slice(keyOf(prefix).length));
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
    try {
      sessionStorage.setItem(this.#key, JSON.stringify({ id, content }));
      [this.#atRisk, this.#unstored] = [false, null];
    } catch {
      this.discard(); // an older version must not pass for the latest
      [this.#atRisk, this.#unstored] = [true, { id, content }];
    }
    return id;
  }

  /** Lets the page be left without a question, since the content is on its way to the server. */
  sending() {
    this.#atRisk = false;
  }

  discard() {
    [this.#atRisk, this.#unstored] = [false, null];
    if (this.load()) sessionStorage.removeItem(this.#key);
  }
}

/** Unlike crypto.randomUUID, this works without HTTPS. */
export const randomID = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
