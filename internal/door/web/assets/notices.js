// Says how a form fared, where the one who sent it is looking.

const notice = Object.assign(document.createElement("p"), { id: "trouble", hidden: true });
document.querySelector(".glance")?.append(notice);

/**
 * Shows a message in place of the last, or none if it is "".
 * @param {string} message
 * @param {"refusal" | "warning"} kind
 * @param {Element | null} [within] The part of the page that the form is in. Without one, it is shown above the text.
 */
export function tell(message, kind, within) {
  notice.hidden = !message;
  if (!message) return;
  const close = Object.assign(document.createElement("button"), { className: "plain", textContent: "×", type: "button", ariaLabel: "Hide this" });
  close.addEventListener("click", () => (notice.hidden = true));
  notice.replaceChildren(Object.assign(document.createElement("span"), { textContent: message }), close);
  Object.assign(notice, { className: kind === "refusal" ? "notice bad" : "notice", role: "alert" });
  const home = within ?? document.querySelector(".glance");
  home?.insertBefore(notice, home.querySelector(":scope > .writer, :scope > #peek-body"));
}
