// Shows a citation's lines beside the plan, and steps through the problems.
import { counterpartOf, find, isWide, onKey } from "./dom.js";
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

/** @param {HTMLElement} citation */
function show(citation) {
  shown()?.classList.remove("is-shown");
  shown = counterpartOf(citation);
  citation.classList.add("is-shown");
  const link = citation.getAttribute("href"), { state, claim, found } = citation.dataset, isWrong = citation.matches(".is-wrong");
  name.textContent = link ? placeOf(link) : citation.textContent;
  if (link) name.href = link;
  else name.removeAttribute("href");
  const problem = citation.nextElementSibling?.matches(".problem") ? citation.nextElementSibling.cloneNode(true).childNodes : null;
  const verdict = find("#peek-state", HTMLElement), place = problems().indexOf(citation);
  verdict.replaceChildren(...(problem ?? [meanings[state ?? ""] ?? ""]));
  verdict.className = isWrong ? "bad" : "muted";
  find("#peek-count", HTMLElement).textContent = place < 0 ? "" : `${place + 1} of ${problems().length}`;
  find(".stepper", HTMLElement, peek).hidden = place < 0;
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
  citation.scrollIntoView({ block: isWide() ? "nearest" : "start" }); // on a phone, the lines cover the lower part
  peek.focus({ preventScroll: true });
}

export function closePeek() {
  if (peek.hidden) return;
  const hadFocus = peek.contains(document.activeElement);
  peek.hidden = true;
  shown()?.classList.remove("is-shown");
  if (hadFocus) shown()?.focus({ preventScroll: true });
}

/** @param {number} by */
function step(by) {
  const all = problems(), last = shown(), at = last ? all.indexOf(last) : -1;
  const next = all.at(at < 0 ? Math.min(by, 0) : (at + by) % all.length);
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
