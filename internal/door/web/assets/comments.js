// Commenting on a selection, and the ties between a thread and its passage.
import { find, onKey } from "./dom.js";
import { keep, strayDrafts } from "./forms.js";
import { tell } from "./notices.js";
import { isBeside, showPanel } from "./panels.js";

/** How many characters a quote may have, and how many before it tell it from others. A longer selection is known by its start. */
const quoteChars = 5000, beforeChars = 200;

const paper = find("#document", HTMLElement);
let chosen = "";

/**
 * Marks a thread and its passage as the ones in question, and returns them.
 * @param {string} [id] Without one, those are marked again that were before.
 */
export function choose(id = chosen) {
  chosen = id;
  for (const element of document.querySelectorAll(".is-chosen")) element.classList.remove("is-chosen");
  const thread = document.getElementById(`thread-${id}`), marks = [...paper.querySelectorAll(`[data-threads~="${CSS.escape(id)}"]`)];
  for (const element of [thread, ...marks]) element?.classList.add("is-chosen");
  return { thread, mark: marks.at(0) };
}

/**
 * Brings a passage into what the panel leaves of the view.
 * @param {Element | undefined} mark
 */
const showPassage = (mark) => mark?.scrollIntoView({ block: isBeside() ? "nearest" : "start" });

/**
 * @param {string} id
 * @returns {boolean} Whether the page has the thread.
 */
export function showThread(id) {
  const { thread, mark } = choose(id);
  if (!(thread instanceof HTMLDetailsElement)) return false;
  showPanel("comments");
  thread.open = true;
  showPassage(mark);
  thread.scrollIntoView({ block: "nearest" });
  return true;
}

paper.addEventListener("click", ({ target }) => {
  const mark = target instanceof Element && !target.closest("a, [role=button]") && target.closest("[data-threads]");
  if (mark && getSelection()?.isCollapsed) showThread(mark.getAttribute("data-threads")?.split(" ")[0] ?? "");
});

for (const type of ["click", "focusin"]) {
  find("#threads", HTMLElement).addEventListener(type, ({ target }) => {
    const thread = target instanceof Element && target.closest(".thread");
    if (thread && !thread.classList.contains("is-chosen")) showPassage(choose(thread.id.slice("thread-".length)).mark);
  });
}

/**
 * Returns the part of a range that is the plan's own words in one of its texts, and all those words that come before it.
 * @param {Range} range
 */
function passageIn(range) {
  let before = "";
  for (const text of paper.querySelectorAll("[data-text]")) {
    const pieces = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
    let quote = "";
    for (let piece = pieces.nextNode(); piece instanceof Text && range.comparePoint(piece, 0) <= 0; piece = pieces.nextNode()) {
      if (piece.parentElement?.closest(".chip, [data-added]")) continue;
      let start = range.comparePoint(piece, 0) < 0 ? piece.length : 0;
      if (piece === range.startContainer) start = range.startOffset;
      before += piece.data.slice(0, start);
      quote += piece.data.slice(start, piece === range.endContainer ? range.endOffset : undefined);
    }
    if (/[^\s*`\\]/.test(quote)) return { quote: quote.trim(), before }; // the server passes over those marks
  }
  return null;
}

/** Returns what is selected of the document, if anything is. */
function selectedRange() {
  const selection = getSelection(), range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  return range?.intersectsNode(paper) && range.toString().trim() ? range : undefined;
}

/** @param {HTMLFormElement} form */
function commentOnSelections(form) {
  const offer = find("#comment-on", HTMLButtonElement), body = find("#new-body", HTMLTextAreaElement);
  const quote = find("#new-quote", HTMLTextAreaElement), before = find("#new-before", HTMLTextAreaElement, form);
  const revision = find("#new-revision", HTMLTextAreaElement);
  document.addEventListener("selectionchange", () => {
    const range = selectedRange();
    offer.hidden = !range;
    if (!range) return;
    const selected = range.getBoundingClientRect(), frame = (offer.offsetParent ?? paper).getBoundingClientRect();
    const viewEnd = isBeside() ? innerHeight : find(".side", HTMLElement).getBoundingClientRect().top;
    offer.style.top = `${Math.min(selected.bottom + 6, viewEnd - offer.offsetHeight - 6) - frame.top}px`;
    offer.style.left = `${Math.max(8, Math.min(selected.right - frame.left, frame.width - 16) - offer.offsetWidth)}px`;
  });
  offer.addEventListener("mousedown", (event) => event.preventDefault()); // which would end the selection
  offer.addEventListener("click", () => {
    const range = selectedRange();
    if (!range) return;
    const passage = passageIn(range), selected = range.getBoundingClientRect();
    quote.value = [...(passage?.quote ?? "")].slice(0, quoteChars).join("");
    before.value = [...(passage?.before ?? "")].slice(-beforeChars).join("");
    revision.value = find("[data-revision]", HTMLElement).dataset.revision ?? "";
    if (!passage) { // it is of what was removed, or what the check says, so the comment is on the whole plan and repeats it
      const repeated = [...range.toString().trim().replace(/\s+/g, " ")].slice(0, quoteChars).join("");
      body.value = `${body.value}\n\n> ${repeated}\n\n`.trimStart();
    }
    for (const box of [quote, before, revision, body]) keep(box);
    showPanel("comments");
    body.focus({ preventScroll: true });
    const covered = selected.top + 48 - find(".side", HTMLElement).getBoundingClientRect().top;
    if (!isBeside() && covered > 0) scrollBy(0, covered);
  });
  onKey("c", () => offer.click());
  quote.addEventListener("input", () => {
    if (!quote.value) before.value = "";
    revision.value = ""; // what is typed or pasted is of the text as it is now
    keep(before);
    keep(revision);
  });
}

/** Gives back what was typed into boxes that are gone: in the box for a new comment or, without one, in a notice. */
export function rescueTyping() {
  const body = document.querySelector("#new-body"), stray = strayDrafts();
  const words = stray.map((draft) => draft.load()?.content).join("\n\n");
  if (stray.length === 0) return;
  if (!(body instanceof HTMLTextAreaElement)) return tell(`You can no longer comment here. You had written: ${words}`, "warning");
  body.value = `${body.value}\n\n${words}`.trimStart();
  keep(body);
  for (const draft of stray) draft.discard();
  showPanel("comments");
  tell("What you were writing in has been deleted or closed. Your words are in the box below.", "warning", body.closest("[role=tabpanel]"));
}

const newComment = document.querySelector("#new-comment"); // absent for a viewer
if (newComment instanceof HTMLFormElement) commentOnSelections(newComment);
