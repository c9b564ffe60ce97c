// What every page has: buttons that copy, menus, parts that load once they are in view, the count of the inbox, and the outcome of a form.
import { fetchPart, load } from "./requests.js";
import "./tab.js"; // so that a tab keeps its drafts on every page

// A button with data-copy copies the element of that id.
document.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.dataset.copy) return;
  const source = /** @type {HTMLElement} */ (document.getElementById(target.dataset.copy));
  const isField = source instanceof HTMLInputElement || source instanceof HTMLTextAreaElement;
  const label = (target.dataset.label ??= target.textContent ?? "");
  try {
    await navigator.clipboard.writeText(isField ? source.value : (source.textContent ?? ""));
    target.textContent = "Copied";
  } catch { // the clipboard needs HTTPS
    source.hidden = false;
    if (isField) source.select();
    else getSelection()?.selectAllChildren(source);
    target.textContent = "Press Ctrl+C";
  }
  setTimeout(() => (target.textContent = label), 3000);
});

const openMenus = () => /** @type {NodeListOf<HTMLDetailsElement>} */ (document.querySelectorAll("details.menu[open]"));

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element) || !target.isConnected) return;
  for (const menu of openMenus()) if (!menu.contains(target) || target.closest("a")) menu.open = false;
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.querySelector("summary")?.focus();
  }
});

const nearView = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    nearView.unobserve(target);
    load(target, target.getAttribute("data-load") ?? "");
  }
}, { rootMargin: "400px" });

/** @param {ParentNode} within */
function watchParts(within) {
  for (const part of within.querySelectorAll("[data-load]")) nearView.observe(part);
}
watchParts(document);
document.addEventListener("loaded", ({ target }) => watchParts(/** @type {Element} */ (target)));

// A browser that reloads the answer to a form, or comes back to it, would send the form again or show an error of its own.
if (document.body.dataset.reloadAt) history.replaceState(null, "", document.body.dataset.reloadAt);

const currentTab = document.querySelector(".plan-bar [aria-current]"); // which a phone may have no room for
if (currentTab instanceof HTMLElement) currentTab.parentElement?.scrollTo(currentTab.offsetLeft - innerWidth / 2, 0);

async function countUnread() {
  const count = document.getElementById("unread"); // absent when signed out
  if (count && !document.hidden) count.innerHTML = await fetchPart("/inbox/unread").then(({ html }) => html, () => count.innerHTML);
}
countUnread();
document.addEventListener("visibilitychange", countUnread);

// A link to "" loads the page again. A browser would follow it without the address's fragment.
document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element) || !event.target.closest('a[href=""]')) return;
  event.preventDefault();
  location.reload();
});

// A form that connects GitHub from a plan's address says where in the plan to go on. Only the browser knows the fragment.
document.addEventListener("submit", ({ target }) => {
  const field = target instanceof HTMLFormElement && target.elements.namedItem("within");
  const within = /^\/plans\/[^/]+(.*)/.exec(location.pathname)?.[1];
  if (field instanceof HTMLInputElement && within !== undefined) field.value = within + location.search + location.hash;
});

// What a form led to is brought into view, once the browser has done its own scrolling. A field that asks for the focus keeps it.
addEventListener("pageshow", ({ persisted }) => {
  const outcome = document.querySelector("[data-outcome]");
  if (persisted || !(outcome instanceof HTMLElement)) return;
  requestAnimationFrame(() => {
    const field = outcome.querySelector("input"), focused = document.activeElement, hasAsked = focused?.hasAttribute("autofocus");
    if (focused !== document.body && !hasAsked) return; // the reader was quicker, and is at work already
    if (field || !hasAsked) (field ?? outcome).focus({ preventScroll: true });
    field?.select();
    outcome.scrollIntoView({ block: "center" });
  });
});
