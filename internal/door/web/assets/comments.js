// The panel beside the plan, commenting on a selection, and the ties between a thread and its passage.
import { find, isWide, onKey } from "./dom.js";
import { keep } from "./forms.js";
import { closePeek } from "./peek.js";

const paper = find("#document", HTMLElement), tabs = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[role=tab]"))];

/** @param {string} name The id of a panel. */
export function showPanel(name) {
  closePeek();
  for (const tab of tabs) {
    const panel = tab.getAttribute("aria-controls") ?? "";
    tab.setAttribute("aria-selected", String(panel === name));
    find(`#${panel}`, HTMLElement).hidden = panel !== name;
  }
}

for (const [index, tab] of tabs.entries()) {
  tab.addEventListener("click", () => showPanel(tab.getAttribute("aria-controls") ?? ""));
  tab.addEventListener("keydown", (event) => {
    const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key], next = by ? tabs.at((index + by) % tabs.length) : undefined;
    next?.focus();
    next?.click();
  });
}

// A button with data-panel leads into that panel.
document.addEventListener("click", ({ target }) => {
  const name = target instanceof Element && target.closest("[data-panel]")?.getAttribute("data-panel");
  if (!name) return;
  showPanel(name);
  find(`#${name} :is(textarea, #steps)`, HTMLElement).focus();
});

/**
 * Marks a thread and its passage as the ones in question, and returns them.
 * @param {string} id
 */
function choose(id) {
  for (const chosen of document.querySelectorAll(".is-chosen")) chosen.classList.remove("is-chosen");
  const thread = document.getElementById(`thread-${id}`), marks = [...paper.querySelectorAll(`[data-thread="${CSS.escape(id)}"]`)];
  for (const element of [thread, ...marks]) element?.classList.add("is-chosen");
  return { thread, mark: marks.at(0) };
}

/** @param {string} id */
function showThread(id) {
  const { thread, mark } = choose(id);
  if (!(thread instanceof HTMLDetailsElement)) return;
  showPanel("comments");
  thread.open = true;
  mark?.scrollIntoView({ block: "nearest" });
  thread.scrollIntoView({ block: "nearest" });
}

paper.addEventListener("click", ({ target }) => {
  const mark = target instanceof Element && !target.closest("a, [role=button]") && target.closest("[data-thread]");
  if (mark && getSelection()?.isCollapsed) showThread(mark.getAttribute("data-thread") ?? "");
});

for (const type of ["click", "focusin"]) {
  find("#threads", HTMLElement).addEventListener(type, ({ target }) => {
    const thread = target instanceof Element && target.closest(".thread");
    if (!thread || thread.classList.contains("is-chosen")) return;
    const { mark } = choose(thread.id.slice("thread-".length));
    if (isWide()) mark?.scrollIntoView({ block: "nearest" });
  });
}

if (location.hash.startsWith("#thread-")) showThread(location.hash.slice("#thread-".length));

/**
 * Returns a range's text, without what the page has added to the plan's own.
 * @param {Range} range
 */
function planText(range) {
  const copy = range.cloneContents();
  for (const added of copy.querySelectorAll(".chip, [data-added]")) added.remove();
  return copy.textContent ?? "";
}

/** Returns the selected part of the plan's body or of one assumption, if there is any. */
function selectedPassage() {
  const selection = getSelection();
  if (!selection?.rangeCount || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0).cloneRange(), lead = new Range();
  const texts = [...paper.querySelectorAll("[data-text]")], text = texts.find((each) => range.intersectsNode(each));
  if (!text) return null;
  lead.selectNodeContents(text);
  if (range.compareBoundaryPoints(Range.START_TO_START, lead) < 0) range.setStart(text, 0);
  if (range.compareBoundaryPoints(Range.END_TO_END, lead) > 0) range.setEnd(text, text.childNodes.length);
  lead.setEnd(range.startContainer, range.startOffset);
  const quote = planText(range).trim();
  // The first words of an assumption may be in the body too, and only the text above tells them from those.
  const above = new Range(), previous = texts[texts.indexOf(text) - 1];
  if (previous) above.selectNodeContents(previous);
  return quote ? { range, quote, before: [...(planText(above) + planText(lead))].slice(-200).join("") } : null;
}

/** @param {HTMLFormElement} form */
function commentOnSelections(form) {
  const offer = find("#comment-on", HTMLButtonElement), quote = find("#new-quote", HTMLTextAreaElement);
  const before = find("#new-before", HTMLTextAreaElement, form); // the text that tells the quote from others like it
  let passage = selectedPassage();
  document.addEventListener("selectionchange", () => {
    passage = selectedPassage();
    offer.hidden = !passage;
    if (!passage) return;
    const end = passage.range.getBoundingClientRect(), frame = (offer.offsetParent ?? paper).getBoundingClientRect();
    offer.style.top = `${end.bottom - frame.top + (offer.offsetParent?.scrollTop ?? 0) + 6}px`;
    offer.style.left = `${Math.max(8, Math.min(end.right - frame.left, frame.width - 16) - offer.offsetWidth)}px`;
  });
  offer.addEventListener("mousedown", (event) => event.preventDefault()); // which would end the selection
  offer.addEventListener("click", () => {
    if (!passage) return;
    [quote.value, before.value] = [passage.quote, passage.before];
    keep(quote);
    keep(before);
    showPanel("comments");
    find("#new-body", HTMLTextAreaElement).focus();
  });
  onKey("c", () => offer.click());
  quote.addEventListener("input", () => {
    if (!quote.value) before.value = "";
    keep(before);
  });
}

const newComment = document.querySelector("#new-comment"); // absent for a viewer
if (newComment instanceof HTMLFormElement) commentOnSelections(newComment);
