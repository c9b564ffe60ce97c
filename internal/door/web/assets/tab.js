// Names this tab, and lets other tabs tell whether it is still open. The browser frees a lock however a tab ends, also in a crash.

/** Unlike crypto.randomUUID, this works without HTTPS. */
export const randomID = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

function nameTab() {
  try {
    const name = sessionStorage.getItem("tab") ?? randomID();
    sessionStorage.setItem("tab", name);
    return name;
  } catch {
    return randomID(); // storage is turned off
  }
}

export const thisTab = `tab ${nameTab()}`;

/** Returns the tabs that show a page of the app. Without HTTPS there are no locks, and only this one is known. */
export async function openTabs() {
  const locks = await navigator.locks?.query().catch(() => undefined);
  return new Set([thisTab, ...(locks?.held ?? []).map((lock) => lock.name)]);
}

// The lock goes with the page, which the browser could not keep for its Back button otherwise.
function holdLock() {
  const left = new Promise((resolve) => addEventListener("pagehide", resolve, { once: true }));
  navigator.locks?.request(thisTab, { mode: "shared" }, () => left).catch(() => undefined);
}
holdLock();
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) holdLock();
});
