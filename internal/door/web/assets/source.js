// The source page: choosing lines, and going to a file.
import { find, isWide, onKey } from "./dom.js";
import { load } from "./requests.js";

const path = find("main", HTMLElement).dataset.path ?? "";

/** @param {HTMLElement} lines */
function chooseLines(lines) {
  const field = find("#go-to-line input", HTMLInputElement), missing = find("#missing-line", HTMLElement);
  const selection = find("#selection", HTMLElement), total = Number(lines.dataset.total);
  let anchor = 0;

  function unmark() {
    for (const line of lines.querySelectorAll(".marked")) line.classList.remove("marked");
    selection.hidden = true;
    missing.textContent = "";
  }

  /**
   * Marks those of some lines that the file has, and puts them in the address. It says so if the file lacks any.
   * @param {number} one
   * @param {number} other
   * @param {boolean} scrolls
   */
  function choose(one, other, scrolls) {
    const from = Math.min(one, other), last = Math.max(one, other), to = Math.min(last, total), exists = from >= 1 && from <= total;
    const address = new URL(location.href);
    unmark();
    if (!exists || last > total) missing.textContent = `The file has no line ${exists ? last : from}. It ends at line ${total}.`;
    address.search = String(new URLSearchParams({ path, from: String(from), to: String(last) }));
    address.hash = from === last ? `L${from}` : `L${from}-L${last}`;
    if (!exists) return history.replaceState(null, "", address);
    const first = document.getElementById(`L${from}`);
    if (!first) return location.search === address.search || location.replace(address); // it is in another part of the file
    for (let number = from; number <= to; number++) document.getElementById(`L${number}`)?.classList.add("marked");
    history.replaceState(null, "", address);
    find("#citation", HTMLElement).textContent = `\`${path}:${from}${to > from ? `-${to}` : ""}\``;
    find("#line-link", HTMLElement).textContent = address.href;
    selection.hidden = false;
    if (scrolls) first.scrollIntoView();
  }

  /** @param {string} text */
  function chooseWritten(text) {
    const [from, to = from] = (text.replace(/C\d+/g, "").match(/\d{1,9}/g) ?? []).map(Number);
    if (from !== undefined) choose((anchor = from), to, true);
  }

  /** Marks what the address names. A citation's link has its lines in the query, and only the first in the fragment. */
  function followAddress() {
    const query = new URLSearchParams(location.search), from = query.get("from"), hasLines = /^#L\d/.test(location.hash);
    if (from && (!hasLines || location.hash === `#L${from}`)) chooseWritten(`${from} ${query.get("to") ?? ""}`);
    else if (hasLines) chooseWritten(location.hash);
    else unmark();
  }

  lines.addEventListener("mousedown", (event) => {
    const line = event.target;
    // The number is drawn in the line's own left padding.
    if (!(line instanceof HTMLLIElement) || event.button !== 0 || event.offsetX > parseFloat(getComputedStyle(line).paddingLeft)) return;
    event.preventDefault(); // which would select text
    const number = Number(line.id.slice(1));
    if (!event.shiftKey || !anchor) anchor = number;
    choose(anchor, number, false);
  });
  find("#go-to-line", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    chooseWritten(field.value);
    if (selection.hidden) field.select();
    else find("#copy-citation", HTMLElement).focus({ preventScroll: true });
  });
  onKey("l", () => field.select());
  // Unlike hashchange, this also comes when Back changes the query too.
  addEventListener("popstate", followAddress);
  followAddress();
}

const lines = document.querySelector("#lines:has(li)"), plain = document.querySelector("#plain");
if (lines instanceof HTMLElement) chooseLines(lines);
else if (plain instanceof HTMLAnchorElement && /^#L\d/.test(location.hash)) location.replace(plain.href + location.hash); // a preview has no lines

const form = find("#go-to-file", HTMLFormElement), name = find("input", HTMLInputElement, form), offered = find("#offered", HTMLElement);
const offer = () => load(offered, `${form.dataset.files}?${new URLSearchParams({ q: name.value })}`);
let later = 0;
name.addEventListener("input", () => {
  clearTimeout(later);
  offered.hidden = !name.value.trim();
  if (!offered.hidden) later = setTimeout(offer, 150);
});
// Enter goes to the best offer for what is typed by now or, with none, takes that for a path.
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  clearTimeout(later);
  if (!(await offer())) return;
  const best = offered.querySelector(".tree a");
  if (best instanceof HTMLElement) best.click();
  else form.submit();
});
for (const element of [name, offered]) {
  element.addEventListener("keydown", (event) => {
    const by = event instanceof KeyboardEvent && { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    const stops = [name, ...offered.querySelectorAll("a")];
    stops[stops.findIndex((stop) => stop === document.activeElement) + by]?.focus();
  });
}
onKey("t", () => name.select());

find("#tree", HTMLDetailsElement).open = isWide();
find("#tree > div", HTMLElement).addEventListener("loaded", () => {
  const current = document.querySelector("#tree [aria-current]"), pane = find(".navigator", HTMLElement);
  if (current instanceof HTMLElement && current.offsetTop > pane.clientHeight - 40) pane.scrollTop = current.offsetTop - pane.clientHeight / 2;
}, { once: true });
