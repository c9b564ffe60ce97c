// Draws a part of the page anew under its reader, who keeps their place, focus, selection, typing and folds.
import { counterpartOf, selectionIn } from "./dom.js";
import { restoreTyping, typedIn } from "./forms.js";

/**
 * @param {Element} part
 * @param {Element} fresh Has what is to be in the part.
 */
export function redraw(part, fresh) {
  const focused = document.activeElement, caret = focused instanceof HTMLTextAreaElement ? focused.selectionStart : 0;
  const findFocused = focused instanceof HTMLElement && part.contains(focused) ? counterpartOf(focused) : undefined;
  const wasTypingInView = focused instanceof HTMLTextAreaElement && isInView(focused);
  const selectAgain = selectionIn(part), scrollAgain = sidewaysScrollsIn(part);
  keepFolds(fresh);
  replaceWhatDiffers(part, fresh);
  selectAgain();
  scrollAgain();
  restoreTyping(part);
  if (!findFocused || document.activeElement === focused) return;
  const again = findFocused() ?? part.closest("[tabindex]");
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
  if (again instanceof HTMLTextAreaElement) again.setSelectionRange(caret, caret);
  if (wasTypingInView) again?.scrollIntoView({ block: "nearest" }); // its thread may have moved, on being resolved
}

/** @param {Element} element */
function isInView(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return document.elementFromPoint(left + width / 2, top + height / 2) === element;
}

/** @param {Element} fresh */
function keepFolds(fresh) {
  for (const fold of fresh.querySelectorAll("details")) {
    const old = document.getElementById(fold.id);
    if (!(old instanceof HTMLDetailsElement)) continue;
    const isWrittenIn = typedIn(old).length > 0 || old.querySelector("textarea:focus") !== null;
    // A review that is being written stays one of the revision that its writer has read.
    if (old.open && old.id === "verdict") fold.replaceWith(old);
    else if (isWrittenIn || old.hasAttribute("data-resolved") === fold.hasAttribute("data-resolved")) fold.open = old.open;
  }
}

/**
 * Leaves the children that are the same in the page, so that the browser can keep what is being read where it is.
 * @param {Element} part
 * @param {Element} fresh
 */
function replaceWhatDiffers(part, fresh) {
  const same = Map.groupBy([...part.children].reverse(), (child) => child.outerHTML);
  const wanted = [...fresh.childNodes].map((node) => (node instanceof Element && same.get(node.outerHTML)?.pop()) || node);
  const staying = new Set(wanted);
  for (const node of [...part.childNodes]) if (!staying.has(node)) node.remove();
  let next = part.firstChild;
  for (const node of wanted) {
    if (node === next) next = node.nextSibling;
    else part.insertBefore(node, next);
  }
}

/**
 * Returns a way to scroll tables and code sideways again. One that has changed is known by its first line, or else by its place.
 * @param {Element} part
 */
function sidewaysScrollsIn(part) {
  const scrollers = () => [...part.querySelectorAll(".sideways, pre")];
  const firstLine = (/** @type {Element} */ scroller) => scroller.querySelector("thead")?.textContent ?? scroller.textContent?.split("\n", 1)[0];
  const before = scrollers();
  const scrolled = before.filter((scroller) => scroller.scrollLeft > 0).map((scroller) => ({
    left: scroller.scrollLeft, line: firstLine(scroller), place: before.indexOf(scroller),
    placeAmongAlike: before.filter((other) => firstLine(other) === firstLine(scroller)).indexOf(scroller),
  }));
  return () => {
    for (const { left, line, place, placeAmongAlike } of scrolled) {
      const now = scrollers(), again = now.filter((scroller) => firstLine(scroller) === line)[placeAmongAlike] ?? now[place];
      if (again) again.scrollLeft = left;
    }
  };
}
