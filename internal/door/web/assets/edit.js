// The editor: it keeps unsaved changes, together with the revision that they began from.
import { find } from "./dom.js";
import { Draft } from "./drafts.js";
import { load } from "./requests.js";

/**
 * @typedef {{text: string, confirmed: boolean}} Assumption
 * @typedef {{base: string, baseName: string, name: string, body: string, assumptions: Assumption[], newAssumption: string}} Fields
 */

const form = find("#editor", HTMLFormElement);
/** @param {string} name */
const input = (name) => find(`[name=${name}]`, HTMLInputElement, form);
const body = find("[name=body]", HTMLTextAreaElement);
const rows = find("#assumptions", HTMLElement);
const newAssumption = find("#new-assumption", HTMLTextAreaElement);
/** @type {Draft<Fields>} */
const draft = new Draft(`edit ${form.dataset.plan}`);

/** @returns {Fields} */
function read() {
  return {
    base: input("base").value,
    baseName: input("base-name").value,
    name: input("name").value,
    body: body.value,
    assumptions: [...rows.children].map((row) => ({
      text: find("textarea", HTMLTextAreaElement, row).value,
      confirmed: find("input", HTMLInputElement, row).checked,
    })),
    newAssumption: newAssumption.value,
  };
}

/** @param {Fields} fields */
function write(fields) {
  input("base").value = fields.base;
  input("base-name").value = fields.baseName;
  input("name").value = fields.name;
  body.value = fields.body;
  newAssumption.value = fields.newAssumption;
  writeRows(fields.assumptions);
}

/** @param {Assumption[]} assumptions */
function writeRows(assumptions) {
  rows.replaceChildren(...assumptions.map(({ text, confirmed }, index) => {
    const row = document.importNode(find("#assumption-row", HTMLTemplateElement).content, true);
    find("textarea", HTMLTextAreaElement, row).value = text;
    Object.assign(find("input", HTMLInputElement, row), { value: String(index), checked: confirmed });
    return row;
  }));
}

const refused = "refused" in form.dataset;
// What the fields hold when there is nothing to save. A form that came back unsaved has no such state.
const saved = refused ? null : JSON.stringify(read());
let kept = saved;
let discarded = false;

function keep() {
  const fields = read(), text = JSON.stringify(fields);
  if (discarded || text === kept) return;
  kept = text;
  if (text === saved) draft.discard();
  else input("draft").value = draft.store(fields);
}

function discard() {
  discarded = true;
  draft.discard();
}

// A form that came back unsaved is itself the latest draft.
const earlier = draft.load();
if (earlier && !refused) {
  write(earlier.content);
  kept = JSON.stringify(read());
  input("draft").value = earlier.id;
  find("#restored", HTMLElement).hidden = false;
}
keep();

const preview = find("#preview", HTMLElement);
let previewLater = 0;

function showPreview() {
  const fields = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  load(preview, `/plans/${form.dataset.plan}/preview`, { method: "POST", body: fields });
}

function changed() {
  keep();
  clearTimeout(previewLater);
  previewLater = setTimeout(showPreview, 500);
}

showPreview();
form.addEventListener("input", changed);

/** The preview keeps roughly to the place that is being edited. */
function alignPreview() {
  preview.scrollTop = (preview.scrollHeight - preview.clientHeight) * body.scrollTop / (body.scrollHeight - body.clientHeight);
}
body.addEventListener("scroll", alignPreview, { passive: true });
preview.addEventListener("loaded", alignPreview, { once: true });
form.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("#add-assumption, [data-remove]");
  if (!button) return;
  const { assumptions } = read();
  if (button.id && newAssumption.value.trim()) assumptions.push({ text: newAssumption.value, confirmed: false });
  if (button.id) newAssumption.value = "";
  writeRows(assumptions.filter((_, index) => !rows.children[index]?.contains(button)));
  newAssumption.focus();
  changed();
});
form.addEventListener("submit", () => {
  keep();
  draft.sending();
});
addEventListener("pagehide", keep);
// A page that the browser kept whole may be older than the draft, or than its saving.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && (discarded || kept !== saved || draft.load())) location.replace(location.pathname);
});
find("#cancel", HTMLElement).addEventListener("click", discard);
find("#discard", HTMLElement).addEventListener("click", () => {
  discard();
  location.replace(location.pathname);
});

/** Selects the line of the body, or the assumption, that the address names as #L12 or #A2. */
function goToAddress() {
  const [, kind, number] = /^#([LA])(\d+)$/.exec(location.hash) ?? [];
  if (kind === "A") rows.children[Number(number) - 1]?.querySelector("textarea")?.focus();
  if (kind !== "L") return;
  const lines = body.value.split("\n"), above = lines.slice(0, Number(number) - 1).map((line) => `${line}\n`).join("");
  body.setSelectionRange(above.length, above.length);
  body.focus(); // which scrolls to a caret, but not to a selection
  if (body.scrollTop > 0) body.scrollTop += body.clientHeight / 4;
  body.setSelectionRange(above.length, above.length + (lines[Number(number) - 1]?.length ?? 0));
}
goToAddress();
