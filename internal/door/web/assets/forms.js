// Sends the page's forms without leaving it, and keeps what is typed into them until the server has taken it.
import { Draft, storedAfter } from "./drafts.js";
import { tell } from "./notices.js";
import { parse, request } from "./requests.js";

/** @type {Map<string, Draft<string>>} By the id of its box. */
const drafts = new Map();
const namePrefix = `${location.pathname} `;

/** @param {{id: string}} box */
function draftOf({ id }) {
  const draft = drafts.get(id) ?? new Draft(namePrefix + id);
  drafts.set(id, draft);
  return draft;
}

/** Returns the drafts whose boxes the page does not have, as when their thread was deleted. */
export function strayDrafts() {
  const ids = [...new Set([...drafts.keys(), ...storedAfter(namePrefix)])].filter((id) => !document.getElementById(id));
  return ids.map((id) => draftOf({ id })).filter((draft) => draft.load());
}

/** @param {ParentNode} within */
const keptBoxes = (within) => /** @type {NodeListOf<HTMLTextAreaElement>} */ (within.querySelectorAll("textarea[data-keep]"));

/**
 * Returns the boxes that hold words which have not been sent.
 * @param {ParentNode} within
 */
export const typedIn = (within) => [...keptBoxes(within)].filter((box) => box.value !== box.defaultValue);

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
 * Posts a form.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 * @param {Record<string, string>} [fields] Take the place of the form's own.
 * @returns {Promise<{refusal?: Document, warning: string}>} The server's page if it has not taken the form, and else any warning of its.
 */
export async function send(form, submitter, fields = {}) {
  const body = new URLSearchParams([...new FormData(form, submitter)].map(([name, value]) => [name, String(value)]));
  // A form that is drawn anew gets a new key. A draft's id stays, so words whose answer was lost are not posted twice.
  const words = [...keptBoxes(form)].find((box) => box.name === "body"), draft = words && draftOf(words).load();
  if (draft) body.set("key", draft.id);
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  const sent = [...keptBoxes(form)].map((box) => ({ id: box.id, text: box.value }));
  const { response, text: page } = await request(form.getAttribute("action") ?? "", { method: "POST", body, redirect: "manual" });
  const answer = parse(page), warning = answer.querySelector(".page-warned #warning")?.textContent ?? "";
  if (response.type !== "opaqueredirect" && !warning) return { refusal: answer, warning };
  for (const { id, text } of sent) {
    const box = document.getElementById(id); // which may have been drawn anew meanwhile
    if (!(box instanceof HTMLTextAreaElement) || box.value !== text) continue;
    box.value = box.defaultValue;
    keep(box);
  }
  const key = form.elements.namedItem("key"); // the same words, sent again, are a new comment
  if (key instanceof HTMLInputElement) key.value += "+";
  return { warning };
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
    const again = answer?.refusal?.getElementById(content.id);
    if (answer && !answer.refusal) {
      tell(answer.warning, "warning");
      return dialog.close();
    }
    if (!again) return form.submit();
    form.replaceWith(again);
    /** @type {HTMLElement | null} */ (again.querySelector("[autofocus]"))?.focus();
  });
  dialog.showModal();
}
