// The ways through a long plan: the outline, and from one marked change to the next.
import { find, onKey } from "./dom.js";

const paper = find("#document", HTMLElement);

/** The outline marks the last heading that has passed the top of the view. */
function markOutline() {
  const links = [...find("#rail", HTMLElement).querySelectorAll("a")];
  const hasPassed = (/** @type {HTMLAnchorElement} */ link) =>
    (document.getElementById(link.getAttribute("href")?.slice(1) ?? "")?.getBoundingClientRect().top ?? Infinity) < 240;
  const current = links.findLast(hasPassed) ?? links[0];
  for (const link of links) link.classList.toggle("is-current", link === current);
}

/** Returns each place that has changed, in order. Blocks that were added or removed one after the other are one place. */
function changes() {
  const whole = ".is-added, .is-removed";
  /** @type {Set<Element>} */
  const places = new Set();
  for (const mark of paper.querySelectorAll(`${whole}, ins, del`)) {
    if (mark.parentElement?.closest(whole)) continue;
    if (mark.matches(whole)) {
      if (!mark.previousElementSibling?.matches(whole)) places.add(mark);
    } else if (mark.closest("pre")) { // which may be longer than the view
      if (!(mark.previousSibling instanceof Element && mark.previousSibling.matches("ins, del"))) places.add(mark);
    } else {
      places.add(mark.closest("tr, p, li, h2, h3, h4, h5, h6") ?? mark);
    }
  }
  return [...places];
}

function countChanges() {
  const all = changes(), at = all.findIndex((place) => place.classList.contains("is-at"));
  const count = document.querySelector("#change-count");
  if (!count?.nextElementSibling) return;
  count.textContent = at < 0 ? String(all.length) : `${at + 1} of ${all.length}`;
  count.nextElementSibling.textContent = all.length === 1 ? "change" : "changes";
}

/**
 * Goes on from the change that was shown last. After a redraw it may be gone, and then the reader's place is where to go on from.
 * @param {number} by
 */
function stepToChange(by) {
  const all = changes(), last = all.findIndex((place) => place.classList.contains("is-at"));
  const viewTop = find(".glance", HTMLElement).getBoundingClientRect().bottom;
  const firstInView = Math.max(0, all.findIndex((place) => place.getBoundingClientRect().bottom > viewTop));
  const next = all.at(last < 0 ? firstInView + Math.min(by, 0) : (last + by) % all.length);
  if (!next) return;
  all[last]?.classList.remove("is-at");
  next.classList.add("is-at");
  next.scrollIntoView({ block: next.getBoundingClientRect().height > innerHeight / 2 ? "start" : "center" });
  next.querySelector("ins, del")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  countChanges();
}

/** Call this whenever the text has been drawn. */
export function showWays() {
  markOutline();
  countChanges();
}

addEventListener("scroll", markOutline, { passive: true });
document.addEventListener("click", ({ target }) => {
  const by = target instanceof Element && target.closest("[data-change]")?.getAttribute("data-change");
  if (by) stepToChange(Number(by));
});
onKey("j", () => stepToChange(1));
onKey("k", () => stepToChange(-1));
