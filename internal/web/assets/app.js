// A button with data-copy copies the field of that id.
document.addEventListener("click", async ({ target }) => {
  if (!target.dataset.copy) return;
  const field = document.getElementById(target.dataset.copy);
  try {
    await navigator.clipboard.writeText(field.value);
    target.textContent = "Copied";
  } catch {
    field.select(); // the clipboard needs HTTPS
    target.textContent = "Press Ctrl+C";
  }
});

// Line numbers are a CSS counter, which each block starts from its first line.
for (const block of document.querySelectorAll(".code > div")) {
  block.style.counterReset = `line ${block.firstElementChild.id.slice(1) - 1}`;
}

// Reloading the page that shows a new key must not make another.
if (document.getElementById("new-key")) history.replaceState(null, "", location.href);
