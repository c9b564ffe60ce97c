// The box in which a message is typed. Its text stays until the server has taken it.
import { find } from "./dom.js";
import { Draft } from "./drafts.js";
import { randomID } from "./tab.js";

/**
 * @param {HTMLFormElement} form
 * @param {string} plan The plan's id.
 * @param {(idempotencyKey: string, taken: () => void) => void} send
 */
export function setUpComposer(form, plan, send) {
  const box = find("textarea", HTMLTextAreaElement, form), button = find("#send", HTMLButtonElement);
  /** @type {Draft<string>} */
  const draft = new Draft(`message ${plan}`);
  const earlier = draft.load();
  // The key changes with the text, so a message whose answer was lost starts no second turn when it is sent again.
  let key = earlier?.id ?? randomID();
  let kept = earlier?.content ?? "";
  box.value ||= kept;

  function keep() {
    if (box.value === kept) return;
    kept = box.value;
    if (kept) key = draft.store(kept);
    else draft.discard();
  }

  box.addEventListener("input", keep);
  addEventListener("pagehide", keep);
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (button.disabled) return;
    keep();
    const message = box.value;
    send(key, () => {
      if (box.value.startsWith(message)) {
        const typedMeanwhile = box.value.slice(message.length).trimStart();
        box.setRangeText("", 0, box.value.length - typedMeanwhile.length);
      }
      keep();
    });
  });
}
