// Shows a citation's lines beside the plan, steps through the problems, and offers to mend them.
import { counterpartOf, find, onKey } from "./dom.js";
import { isBeside } from "./panels.js";
import { load } from "./requests.js";

const peek = find("#peek", HTMLElement), body = find("#peek-body", HTMLElement), name = find("#peek-name", HTMLAnchorElement);

/** @type {Record<string, string | undefined>} */
const meanings = {
  verified: "Found and read: this is in the commit, and the model or agent has read it. What the plan says about it is not checked.",
  unread: "Unread: it is there, but no model or agent read it here. What the plan says it does may be a guess.",
  unchecked: "Unchecked: it could not be held against the commit.",
};

/**
 * Finds the citation that was shown last, though the plan may have been drawn anew since.
 * @type {() => HTMLElement | undefined}
 */
let shown = () => undefined;

const problems = () => [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#document .is-wrong"))];

/** @type {(tag: string, className: string, text?: string) => HTMLElement} */
const add = (tag, className, text) => body.appendChild(Object.assign(document.createElement(tag), { className, textContent: text ?? "" }));

/**
 * Names the place that a link to the source leads to.
 * @param {string} link
 */
function placeOf(link) {
  const asked = new URL(link, location.href).searchParams, from = asked.get("from"), to = Number(asked.get("to"));
  return `${asked.get("path")}${from ? `:${from}` : ""}${to > Number(from) ? `-${to}` : ""}`;
}

/**
 * @param {string} link To the source page.
 * @param {boolean} isBare Leaves out the lines around.
 */
async function showLines(link, isBare) {
  const lines = add("div", ""), address = new URL(link, location.href);
  address.pathname = address.pathname.replace(/source$/, "excerpt");
  if (isBare) address.searchParams.set("bare", "");
  const marked = (await load(lines, address.href)) && !isBare && lines.querySelector(".marked");
  if (marked) body.scrollTop += marked.getBoundingClientRect().top - body.getBoundingClientRect().top - 72;
}

/** Returns the sentence that the shown citation stands in, without what the page has added to it. */
function shownSentence() {
  const passage = /** @type {Element | undefined} */ (shown()?.closest("p:not(.caption), li, td, th")?.cloneNode(true));
  const here = "\u2060"; // a character that takes no room
  passage?.querySelector(".is-shown")?.before(here);
  for (const added of passage?.querySelectorAll("[data-added], .chip, ul, ol, pre") ?? []) added.remove();
  const text = passage?.textContent?.replace(/\s+/g, " ") ?? "";
  const sentence = new Intl.Segmenter("en", { granularity: "sentence" }).segment(text).containing(text.indexOf(here) + 1);
  return (sentence?.segment ?? text).replace(here, "").trim();
}

/**
 * Offers to correct a citation, or to edit its line, as far as the server has said that the reader can.
 * @param {HTMLElement} citation
 */
function offerToMend(citation) {
  const form = find("#mend", HTMLFormElement), { edit, correction } = citation.dataset, fields = new URLSearchParams(correction);
  fields.set("base", find("[data-revision]", HTMLElement).dataset.revision ?? "");
  for (const [field, value] of fields) find(`[name=${field}]`, HTMLInputElement, form).value = value;
  form.hidden = !edit;
  find("#correct", HTMLElement).hidden = !correction;
  find("#correct code", HTMLElement).textContent = fields.get("to");
  find("#ends-confirmation", HTMLElement).hidden = !citation.closest(".assumptions > li:has(> .done)");
  find("#edit-line", HTMLAnchorElement).hash = edit ?? "";
}

/**
 * Makes a citation the one that is shown, and fills in all that depends on the rest of the plan.
 * @param {HTMLElement} citation
 */
function pointAt(citation) {
  shown()?.classList.remove("is-shown");
  shown = counterpartOf(citation);
  citation.classList.add("is-shown");
  const place = problems().indexOf(citation), count = problems().length;
  const isRepeated = count !== Number(find("[data-revision]", HTMLElement).dataset.problems); // the bar counts each citation once
  find("#peek-count", HTMLElement).textContent = place < 0 ? "" : `${place + 1} of ${count}${isRepeated ? " places" : ""}`;
  find(".stepper", HTMLElement, peek).hidden = !citation.closest("#document") || problems().length === 0;
  offerToMend(citation);
}

/**
 * Returns all that the panel says of the shown citation, to tell whether that has changed.
 * @param {HTMLElement} citation
 */
function descriptionOf(citation) {
  const { state, claim, found } = citation.dataset, problem = citation.nextElementSibling?.closest(".problem")?.textContent;
  return JSON.stringify([citation.getAttribute("href"), state, claim, found, problem, problem && shownSentence()]);
}
let described = "";

/** @param {HTMLElement} citation */
function describe(citation) {
  pointAt(citation);
  described = descriptionOf(citation);
  const link = citation.getAttribute("href"), { state, claim, found } = citation.dataset, isWrong = citation.matches(".is-wrong");
  name.textContent = link ? placeOf(link) : citation.textContent;
  if (link) name.href = link;
  else name.removeAttribute("href");
  const problem = citation.nextElementSibling?.matches(".problem") ? citation.nextElementSibling.cloneNode(true).childNodes : null;
  const verdict = find("#peek-state", HTMLElement);
  verdict.replaceChildren(...(problem ?? [meanings[state ?? ""] ?? ""]));
  verdict.className = isWrong ? "bad" : "muted";
  body.replaceChildren();
  peek.hidden = false;
  if (isWrong) {
    add("p", "label", "The plan says");
    const sentence = shownSentence();
    if (sentence) add("blockquote", "", sentence);
    if (claim && !sentence.includes(claim)) add("pre", "", claim);
    if (link) add("p", "label", "What is there");
  }
  if (link) showLines(link, state === "mismatch" && link.includes("from="));
  if (found) {
    add("p", "label", `${state === "missing" ? "Perhaps it means" : "It is at"} ${placeOf(found)}`);
    showLines(found, found.includes("from="));
  }
}

/** @param {HTMLElement} citation */
function show(citation) {
  describe(citation);
  citation.scrollIntoView({ block: isBeside() ? "nearest" : "start" }); // on a phone, the lines cover the lower part
  peek.focus({ preventScroll: true });
}

/**
 * Returns the citations of the plan's text that stand among some words.
 * @param {string} words Those of a block, as wordsAround returned them.
 */
const citationsIn = (words) =>
  [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#document [data-text] .cite"))].filter((other) => wordsAround(other) === words);

/** @param {HTMLElement} citation */
function wordsAround(citation) {
  const block = /** @type {Element | undefined} */ (citation.closest("p, li, td, th, h2, h3, h4, h5, h6")?.cloneNode(true));
  for (const other of block?.querySelectorAll(".cite, [data-added], ul, ol, pre") ?? []) other.remove();
  return block?.textContent ?? "";
}

/**
 * Returns a way to bring the panel up to date once the plan has been drawn anew. A citation is known by the words around it, or else
 * by its own. If it is gone, the panel closes.
 * @returns {() => void}
 */
export function followCitation() {
  const old = shown();
  if (!old?.closest("#document")) return () => {};
  const words = wordsAround(old), alike = peek.hidden ? [] : citationsIn(words);
  return () => {
    if (peek.hidden) return;
    const now = citationsIn(words), inSameWords = now.length === alike.length ? now[alike.indexOf(old)] : undefined;
    const again = old.isConnected ? old : (inSameWords ?? shown()), hadFocus = peek.contains(document.activeElement);
    if (!again) return closePeek();
    pointAt(again);
    if (descriptionOf(again) !== described) describe(again);
    if (hadFocus && !document.activeElement?.closest("#peek :not([hidden] *, [hidden])")) peek.focus({ preventScroll: true });
  };
}

function closePeek() {
  if (peek.hidden) return;
  const hadFocus = peek.contains(document.activeElement);
  peek.hidden = true;
  shown()?.classList.remove("is-shown");
  if (hadFocus) shown()?.focus({ preventScroll: true });
}

/** @param {number} by */
function step(by) {
  const all = problems(), last = shown();
  const side = by > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const onward = all.filter((problem) => last?.closest("#document") && last.compareDocumentPosition(problem) & side);
  const next = (onward.length > 0 ? onward : all).at(Math.min(by, 0));
  if (!next) return;
  next.scrollIntoView({ block: "center" });
  show(next);
}

document.addEventListener("click", (event) => {
  const control = event.target instanceof Element && event.target.closest("a.cite, [role=button].cite, [data-problem], #peek-close");
  if (!(control instanceof HTMLElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (control.dataset.problem) step(Number(control.dataset.problem));
  else if (control.matches(".cite")) show(control);
  else closePeek();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closePeek();
  if (!(event.target instanceof HTMLElement) || !event.target.matches("[role=button].cite") || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  show(event.target);
});
onKey("n", () => step(1));
onKey("p", () => step(-1));
find(".side", HTMLElement).addEventListener("panel-shown", closePeek);
