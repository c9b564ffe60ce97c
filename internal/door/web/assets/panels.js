// The panels beside the plan. On a narrow screen one rises over the text when it is asked for, and the text stays where it was.
import { find } from "./dom.js";

const side = find(".side", HTMLElement), log = find("#log", HTMLElement);
const tabs = [.../** @type {NodeListOf<HTMLElement>} */ (side.querySelectorAll("[role=tab]"))];
const panelOf = (/** @type {HTMLElement} */ tab) => tab.getAttribute("aria-controls") ?? "";

/** Whether there is room for the panels beside the text. The style sheet decides. */
export const isBeside = () => getComputedStyle(side).position === "sticky";

/** @param {string} name The id of a panel. */
export function showPanel(name) {
  const wasInView = find(`#${name}`, HTMLElement).checkVisibility();
  side.dispatchEvent(new Event("panel-shown"));
  side.classList.add("is-open");
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", String(panelOf(tab) === name));
    find(`#${panelOf(tab)}`, HTMLElement).hidden = panelOf(tab) !== name;
  }
  if (name === "talk" && !wasInView) log.scrollTop = log.scrollHeight;
}

/** Gives a narrow screen back to the text. */
export function lowerPanel() {
  const hadFocus = side.contains(document.activeElement);
  if (isBeside() || !side.classList.contains("is-open")) return;
  side.classList.remove("is-open");
  if (hadFocus) tabs.find((tab) => tab.ariaSelected === "true")?.focus({ preventScroll: true });
}

for (const [index, tab] of tabs.entries()) {
  tab.addEventListener("click", () => {
    if (!isBeside() && find(`#${panelOf(tab)}`, HTMLElement).checkVisibility()) lowerPanel();
    else showPanel(panelOf(tab));
  });
  tab.addEventListener("keydown", (event) => {
    const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key], next = by ? tabs.at((index + by) % tabs.length) : undefined;
    next?.focus();
    if (next) showPanel(panelOf(next));
  });
}

find("#close-side", HTMLElement).addEventListener("click", lowerPanel);
// It comes before the handler that closes a citation's lines, which may be over the panel.
addEventListener("keydown", (event) => event.key === "Escape" && find("#peek", HTMLElement).hidden && lowerPanel(), { capture: true });

// A button with data-panel leads into that panel.
document.addEventListener("click", ({ target }) => {
  const name = target instanceof Element && target.closest("[data-panel]")?.getAttribute("data-panel");
  if (!name) return;
  showPanel(name);
  find(`#${name} :is(textarea, #steps)`, HTMLElement).focus();
});
