// Sends the page's forms without leaving it, and keeps what is typed into them until the server has taken it.
import { counterpartOf, selectionIn } from "./dom.js";
import { Draft } from "./drafts.js";
import { parse, request } from "./requests.js";

/** @type {Map<string, Draft<string>>} */
const drafts = new Map();

/** @param {HTMLTextAreaElement} box */
function draftOf(box) {
  const name = `${location.pathname} ${box.id}`, draft = drafts.get(name) ?? new Draft(name);
  drafts.set(name, draft);
  return draft;
}

/** @param {ParentNode} within */
const keptBoxes = (within) => /** @type {NodeListOf<HTMLTextAreaElement>} */ (within.querySelectorAll("textarea[data-keep]"));

/** @param {HTMLTextAreaElement} box */
export function keep(box) {
  if (box.value === box.defaultValue) draftOf(box).discard();
  else draftOf(box).store(box.value);
}

/** @param {ParentNode} within */
export function restoreTyping(within) {
  for (const box of keptBoxes(within)) box.value = draftOf(box).load()?.content ?? box.value;
}

document.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLTextAreaElement && target.hasAttribute("data-keep")) keep(target);
});

/**
 * Draws a part anew, and leaves the reader's focus, selection, typing and folds as they were.
 * @param {Element} part
 * @param {Element} fresh
 */
export function redraw(part, fresh) {
  const focused = document.activeElement, caret = focused instanceof HTMLTextAreaElement ? focused.selectionStart : 0;
  const findFocused = focused instanceof HTMLElement && part.contains(focused) ? counterpartOf(focused) : undefined;
  for (const fold of fresh.querySelectorAll("details")) {
    const old = document.getElementById(fold.id);
    if (!(old instanceof HTMLDetailsElement)) continue;
    // A review that is being written stays one of the revision that its writer has read.
    if (old.open && old.id === "verdict") fold.replaceWith(old);
    else if (old.hasAttribute("data-resolved") === fold.hasAttribute("data-resolved")) fold.open = old.open;
  }
  const selectAgain = selectionIn(part);
  part.replaceChildren(...fresh.childNodes);
  selectAgain();
  restoreTyping(part);
  if (!findFocused) return;
  const again = findFocused() ?? part.closest("[tabindex]");
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
  if (again instanceof HTMLTextAreaElement) again.setSelectionRange(caret, caret);
}

/**
 * Posts a form. It returns null if the server has taken it, and otherwise the page that the server answered with.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 * @param {Record<string, string>} [fields] Take the place of the form's own.
 */
export async function send(form, submitter, fields = {}) {
  const body = new URLSearchParams([...new FormData(form, submitter)].map(([name, value]) => [name, String(value)]));
  // A form that is drawn anew gets a new key. A draft's id stays, so words whose answer was lost are not posted twice.
  const words = [...keptBoxes(form)].find((box) => box.name === "body"), draft = words && draftOf(words).load();
  if (draft) body.set("key", draft.id);
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  const sent = [...keptBoxes(form)].map((box) => ({ id: box.id, text: box.value }));
  const { response, text: page } = await request(form.getAttribute("action") ?? "", { method: "POST", body, redirect: "manual" });
  if (response.type !== "opaqueredirect") return parse(page);
  for (const { id, text } of sent) {
    const box = document.getElementById(id); // which may have been drawn anew meanwhile
    if (!(box instanceof HTMLTextAreaElement) || box.value !== text) continue;
    box.value = box.defaultValue;
    keep(box);
  }
  const key = form.elements.namedItem("key"); // the same words, sent again, are a new comment
  if (key instanceof HTMLInputElement) key.value += "+";
  return null;
}

// A link with data-dialog shows that element of its page in a dialog. Whatever goes wrong, the link still leads to the page.
document.addEventListener("click", async (event) => {
  const link = event.target instanceof Element && event.target.closest("a[data-dialog], dialog [data-close]");
  if (!(link instanceof HTMLAnchorElement)) return;
  event.preventDefault();
  if (link.hasAttribute("data-close")) return link.closest("dialog")?.close();
  const html = await request(link.href).then(({ text }) => text, () => "");
  const form = parse(html).getElementById(link.dataset.dialog ?? "");
  if (!form) return location.assign(link.href);
  if (!document.querySelector("dialog")) showDialog(form, link.id);
});

/**
 * @param {HTMLElement} content A form.
 * @param {string} opener The id of what gets the focus back.
 */
function showDialog(content, opener) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.className = "card";
  dialog.setAttribute("aria-labelledby", "dialog-title");
  dialog.append(content);
  dialog.addEventListener("close", () => {
    dialog.remove();
    document.getElementById(opener)?.focus();
  });
  dialog.addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target), answer = await send(form, event.submitter).catch(() => undefined);
    const again = answer?.getElementById(content.id);
    if (answer === null) return dialog.close();
    if (!again) return form.submit();
    form.replaceWith(again);
    /** @type {HTMLElement | null} */ (again.querySelector("[autofocus]"))?.focus();
  });
  dialog.showModal();
}
