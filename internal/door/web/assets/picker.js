// <groundplan-picker> chooses a GitHub repository. It works in a form, on any allowed origin, and as a script or a module.
//   attributes: api (the service's address), name, value, required
//   property:   token (a bearer token, or a function that returns one); without it, the cookie is used
//   event:      repository-picked, with {owner, name, private} as its detail
/** @typedef {{owner: string, name: string, private: boolean}} Repository */
/** @typedef {string | (() => string | Promise<string>) | undefined} Token */
if (!customElements.get("groundplan-picker")) customElements.define("groundplan-picker", class Picker extends HTMLElement {
  static formAssociated = true;
  static observedAttributes = ["required"];
  static #rowsShown = 50;
  static #mostLoaded = 6000; // past that, the service searches
  static #loading = "Loading your repositories…";
  #form = this.attachInternals();
  /** @type {Map<string, Repository>} */
  #all = new Map();
  /** @type {Repository[]} */
  #shown = [];
  #active = -1;
  #isDismissed = false;
  #state = Picker.#loading;
  /** The host of the service's GitHub, once it is known. */
  #host = "";
  /** @type {string | undefined} */
  #cursor;
  #searchLater = 0;
  #loadLater = 0;
  /** Ends the requests that were made for an earlier token. */
  #session = new AbortController();
  /** @type {Token} */
  #token;

  /**
   * Returns a part of the element, which has them all once it is connected.
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   */
  #part(tag) { return /** @type {HTMLElementTagNameMap[Tag]} */ (this.shadowRoot?.querySelector(tag)); }
  get #input() { return this.#part("input"); }

  connectedCallback() {
    // A module runs after the page's own scripts, whose token then hides this class's setter.
    if (Object.hasOwn(this, "token")) {
      this.#token = this.token;
      Reflect.deleteProperty(this, "token");
    }
    if (!this.shadowRoot) this.#build();
    if (document.readyState === "loading") addEventListener("DOMContentLoaded", () => this.#restart()); // a script may yet set the token
    else this.#restart();
  }

  disconnectedCallback() { this.#session.abort(); }

  attributeChangedCallback() { if (this.shadowRoot) this.#draw(); }

  formResetCallback() {
    this.#input.value = this.getAttribute("value") ?? "";
    this.#active = -1;
    this.#draw();
  }

  #build() {
    const root = this.attachShadow({ mode: "open", delegatesFocus: true }), style = new CSSStyleSheet();
    style.replaceSync(`
      :host { display: block; min-width: 0; max-width: 100%; margin-top: .75rem; overflow-wrap: anywhere; }
      label { display: block; font-weight: 550; }
      input { box-sizing: border-box; width: 100%; margin-top: .25rem; font: inherit; font-weight: 400; color: inherit; background: var(--card, Field); padding: .35rem .6rem; border: 1px solid var(--line, GrayText); border-radius: 6px; }
      input:focus-visible { outline: 2px solid var(--accent, Highlight); outline-offset: -1px; }
      ul { list-style: none; margin: .35rem 0 0; padding: 0; max-height: 11.5rem; overflow: auto; }
      li { display: flex; justify-content: space-between; gap: 1rem; padding: .35rem .6rem; border-radius: 6px; cursor: pointer; }
      li:hover, li[aria-selected=true] { background: var(--sunk, #8883); }
      small, p { color: var(--muted, inherit); font-size: .9em; } small { flex: none; }
      p { margin: .35rem 0 0; } a { color: var(--accent, LinkText); }`);
    root.adoptedStyleSheets = [style];
    root.innerHTML = `<label>Repository<input role="combobox" aria-controls="list" aria-autocomplete="list" autocomplete="off" spellcheck="false" placeholder="Type a name, or paste a GitHub address"></label>
      <ul id="list" role="listbox" aria-label="Repositories" tabindex="-1"></ul><p><span role="status"></span> <a hidden target="_blank" rel="noreferrer">Grant more on GitHub</a></p>`;
    this.#input.value = this.getAttribute("value") ?? "";
    this.#input.oninput = () => this.#typed();
    this.#input.onkeydown = (event) => this.#pressed(event);
    this.#part("ul").onclick = ({ target }) => {
      if (target instanceof Element) this.#pick(this.#shown[Number(target.closest("li")?.id.slice(1))]);
    };
    this.#draw();
  }

  get token() { return this.#token; }
  set token(token) {
    this.#token = token;
    if (this.shadowRoot && document.readyState !== "loading") this.#restart();
  }

  get value() { return this.#input.value; }

  /** Forgets all that was loaded, which may be another user's. */
  #restart() {
    this.#session.abort();
    const { signal } = (this.#session = new AbortController());
    [this.#all, this.#cursor, this.#active, this.#state] = [new Map(), undefined, -1, Picker.#loading];
    this.#part("a").hidden = true;
    this.#draw();
    clearTimeout(this.#loadLater);
    this.#loadLater = setTimeout(() => this.#loadAll(signal));
  }

  /**
   * Returns a page of the list. Its error says why there is none, and has mayPass set if asking again may help.
   * @param {Record<string, string>} query
   * @param {AbortSignal} signal
   */
  async #request(query, signal) {
    /** @type {(message: string, mayPass: boolean) => never} */
    const fail = (message, mayPass) => { throw Object.assign(new Error(message), { mayPass }); };
    const token = await (async () => (typeof this.#token === "function" ? this.#token() : this.#token))().catch(() => fail("You could not be signed in.", true));
    const address = `${(this.getAttribute("api") ?? "").replace(/\/$/, "")}/api/github/repositories?${new URLSearchParams(query)}`;
    const response = await fetch(address, {
      headers: token ? { Authorization: `Bearer ${token}` } : {}, signal: AbortSignal.any([signal, AbortSignal.timeout(60_000)]),
    }).catch(() => fail("Your repositories cannot be reached.", true));
    const page = await response.json().catch(() => fail("Your repositories cannot be reached.", true));
    if (response.status === 401) fail("You are not signed in. Sign in again to see your repositories.", false);
    if (response.status === 403) fail("You are not allowed to list repositories here.", false);
    if (response.status >= 500 || response.status === 429) fail("Your repositories cannot be listed just now.", true);
    if (page.reason === "not-connected") fail("Connect GitHub to see your repositories.", false);
    return response.ok ? page : fail(page.message, false);
  }

  /**
   * Adds a page to the list, asking until it has it.
   * @param {Record<string, string>} query
   * @param {AbortSignal} signal
   * @returns {Promise<string | undefined>} The cursor of the next page.
   */
  async #load(query, signal) {
    for (let failures = 0; !signal.aborted; await new Promise((wake) => setTimeout(wake, Math.min(1000 * 2 ** failures++, 30_000)))) {
      try {
        const page = await this.#request(query, signal);
        if (signal.aborted) break;
        for (const repository of page.repositories) this.#all.set(`${repository.owner}/${repository.name}`.toLowerCase(), repository);
        Object.assign(this.#part("a"), { href: page.grantUrl, hidden: !page.grantUrl });
        this.#host = page.host ?? "";
        this.#state = page.detail ? "An organisation's policy hides its repositories." : "";
        if (page.detail === "sso-required") this.#state += " Sign on to it on GitHub, then connect GitHub again.";
        return page.cursor;
      } catch (error) {
        if (signal.aborted) break;
        const { message, mayPass } = /** @type {Error & {mayPass?: boolean}} */ (error);
        this.#state = mayPass ? `${message} Trying again; you can also type the whole name.` : message;
        if (!mayPass) break;
      } finally {
        this.#draw();
      }
    }
  }

  /** @param {AbortSignal} signal */
  async #loadAll(signal) {
    do {
      const cursor = await this.#load({ cursor: this.#cursor ?? "" }, signal);
      if (signal.aborted) return;
      this.#cursor = cursor;
    } while (this.#cursor && this.#all.size < Picker.#mostLoaded);
    this.#draw();
  }

  /** What is typed, as a name to look for. A whole name or an address means that repository and no other. */
  get #sought() {
    const typed = this.value.trim().toLowerCase(), address = /^(?:\w+:\/\/(?:[^@/]+@)?([^/]+)\/|git@([^:]+):)([^/]*\/?[^/?#]*)/.exec(typed);
    const hostname = (address?.[1] ?? address?.[2] ?? "").replace(/^www\.|:\d+$/g, ""), name = (address?.[3] ?? typed).replace(/\.git$/, "");
    return { name, isWhole: !!address || /^[\w.-]+\/[\w.-]+$/.test(name), otherHost: hostname === this.#host.replace(/:\d+$/, "") ? "" : hostname };
  }

  /** Whether what is typed may name a branch, tag, commit or pull request. Enter sends that as it is, for the service to judge. */
  get #mayNameRevision() {
    return /^(?:\w+:\/\/[^/]+\/|git@[^:]+:)[^/]+\/[^/?#]+(?:\/[^/?#]+\/[^?#]|\?.*\bref=|\.git#)/.test(this.value.trim());
  }

  #typed() {
    this.#isDismissed = false;
    this.#active = this.value.trim() && !this.#sought.isWhole ? 0 : -1;
    this.#draw();
    clearTimeout(this.#searchLater);
    if (this.#cursor) this.#searchLater = setTimeout(() => this.#load({ q: this.#sought.name, cursor: this.#cursor ?? "" }, this.#session.signal), 400);
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key], isEscape = event.key === "Escape" && this.#shown.length > 0;
    if (event.isComposing || !step && !isEscape && event.key !== "Enter") return;
    event.preventDefault();
    const { name, otherHost } = this.#sought, exact = otherHost || this.#mayNameRevision ? undefined : this.#all.get(name);
    if (isEscape) [this.#isDismissed, this.#active] = [true, -1];
    else if (step) [this.#isDismissed, this.#active] = [false, Math.max(0, Math.min(this.#active + step, this.#shown.length - 1))];
    else if (this.#shown[this.#active]) return this.#pick(this.#shown[this.#active]);
    else if (exact && !this.#isDismissed) return this.#pick(exact);
    else return this.#form.form?.requestSubmit();
    this.#draw();
    this.#part("ul").querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Repository | undefined} repository */
  #pick(repository) {
    if (!repository) return;
    this.#input.value = `${repository.owner}/${repository.name}`;
    [this.#isDismissed, this.#active] = [true, -1];
    this.#draw();
    this.#input.focus();
    this.dispatchEvent(new CustomEvent("repository-picked", { detail: repository, bubbles: true, composed: true }));
  }

  /**
   * Returns the repositories that have all the typed words. First come those that are named as the last word is, then those whose
   * names start with it, the shortest first, and then those that have it in their names. Otherwise they stay in the service's order.
   * @param {string} typed
   */
  #matching(typed) {
    const words = typed.split(/\s+/), last = typed.split(/[\s/]+/).at(-1) ?? "";
    /** @type {Repository[][]} */
    const [exact, starting, having, others] = [[], [], [], []];
    for (const [whole, repository] of this.#all) {
      if (!words.every((word) => whole.includes(word))) continue;
      const at = last ? repository.name.toLowerCase().indexOf(last) : -1;
      if (whole === typed) exact.push(repository);
      else if (at === 0) starting.push(repository);
      else (at > 0 ? having : others).push(repository);
    }
    return [...exact, ...starting.sort((a, b) => a.name.length - b.name.length), ...having, ...others];
  }

  #draw() {
    const { name: typed, otherHost } = this.#sought, matches = this.#matching(typed);
    this.#shown = otherHost || this.#isDismissed ? [] : matches.slice(0, Picker.#rowsShown);
    this.#part("ul").replaceChildren(...this.#shown.map((repository, i) => {
      const row = Object.assign(document.createElement("li"), { id: `r${i}`, role: "option", ariaSelected: String(i === this.#active) });
      row.append(`${repository.owner}/${repository.name}`, Object.assign(document.createElement("small"), { textContent: repository.private ? "Private" : "" }));
      return row;
    }));
    const active = this.#shown[this.#active], elsewhere = otherHost && this.#host ? `That address is on ${otherHost}, and this service reads from ${this.#host}.` : "";
    this.#part("ul").hidden = !this.#shown.length;
    Object.assign(this.#input, { ariaExpanded: String(this.#shown.length > 0), ariaRequired: String(this.hasAttribute("required")) });
    this.#input.setAttribute("aria-activedescendant", active ? `r${this.#active}` : "");
    this.#part("span").textContent = elsewhere || this.#state || `${matches.length} of ${this.#all.size}${this.#cursor ? "+" : ""} repositories.`;
    this.#form.setFormValue(active ? `${active.owner}/${active.name}` : this.value);
    const valueMissing = this.hasAttribute("required") && !this.value.trim() && !active;
    this.#form.setValidity({ valueMissing, typeMismatch: !!elsewhere }, elsewhere || "Choose a repository.", this.#input);
  }
});
