// The plan's page. Events only say which of its parts are out of date, and the server draws those anew.
import { choose, rescueTyping, showThread } from "./comments.js";
import { setUpComposer } from "./composer.js";
import { find } from "./dom.js";
import { Draft } from "./drafts.js";
import { restoreTyping, send, strayDrafts, typedIn } from "./forms.js";
import { follow } from "./live.js";
import { tell } from "./notices.js";
import { showPace } from "./pace.js";
import { lowerPanel, showPanel } from "./panels.js";
import { followCitation } from "./peek.js";
import { showWays } from "./reading.js";
import { redraw } from "./redraw.js";
import { backOff, fetchPart, messageOf, parse, problemIn, request, sleep } from "./requests.js";

const main = find("main", HTMLElement), log = find("#log", HTMLElement), threads = find("#threads", HTMLElement);
const composer = document.querySelector("#composer"); // absent without a model
const plan = main.dataset.plan ?? "", page = `/plans/${plan}`;
const running = () => /** @type {HTMLElement | null} */ (log.querySelector("[data-running]"));
const revision = () => find("[data-revision]", HTMLElement).dataset.revision ?? "0";
// Changes are marked from this revision on. The tab's history keeps it over a reload.
let since = main.dataset.since ?? "0";
// The revision that the reader began with, or has since reviewed.
let read = revision();
let showsAllThreads = false, sending = false;

/** @param {string} number */
function markSince(number) {
  since = number;
  history.replaceState({ since }, "");
}

/** Tells someone who is about to review that the text is not the one that they began to read. */
function warnOfUnread() {
  if (read === "0") read = revision();
  const warning = document.querySelector("#changed-meanwhile");
  if (!(warning instanceof HTMLElement)) return;
  warning.hidden = Number(find("[data-revision]", HTMLElement).dataset.contentRevision) <= Number(read);
  find("a", HTMLAnchorElement, warning).search = `base=${read}&number=${revision()}&read&marked`;
}

function showState() {
  showPace();
  find("#tab-talk", HTMLElement).classList.toggle("is-busy", !!running());
  if (!composer) return;
  find("#send", HTMLButtonElement).disabled = sending || !!running();
  find("#stop", HTMLButtonElement).hidden = !running();
}

/**
 * Keeps the log at its end during a change, unless the reader has scrolled away.
 * @param {() => void} change
 */
function following(change) {
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 80;
  change();
  showState();
  if (atEnd) log.scrollTop = log.scrollHeight;
}

const refreshers = {
  async conversation() {
    const { html } = await fetchPart(`${page}/conversation${location.search}`);
    following(() => redraw(log, parse(html).body));
  },
  async document() {
    const query = new URLSearchParams({ since });
    if (showsAllThreads || typedIn(threads).length + strayDrafts().length > 0) query.set("all-threads", "");
    const parts = parse((await fetchPart(`${page}/document?${query}`)).html);
    const before = revision(), wasUnchecked = isUnchecked(), showCitationAgain = followCitation();
    for (const fresh of [...parts.body.children]) redraw(find(`#${fresh.id}`, HTMLElement), fresh);
    showCitationAgain();
    choose();
    showWays();
    rescueTyping();
    if (since === "0") markSince(revision()); // a first draft is all new
    warnOfUnread();
    if (revision() !== before || wasUnchecked !== isUnchecked()) showFreshness();
    if (wasUnchecked && !isUnchecked()) refresh("conversation");
    checkAgainSoon();
  },
  async turn() {
    const turn = running();
    if (!turn) return;
    const fresh = parse((await fetchPart(`${page}/conversation?turn=${turn.dataset.turn}`)).html).querySelector("article");
    if (!fresh) return;
    turn.toggleAttribute("data-running", fresh.hasAttribute("data-running"));
    following(() => redraw(turn, fresh));
    await sleep(200); // text comes in far more pieces than are worth drawing
  },
};

/** @type {Set<keyof refreshers>} */
const stale = new Set();
let refreshing = Promise.resolve(), isRefreshing = false;

/**
 * Draws parts anew, one at a time, and goes on trying until it has.
 * @param {(keyof refreshers)[]} parts
 */
function refresh(...parts) {
  for (const part of parts) stale.add(part);
  if (!isRefreshing) refreshing = drawStaleParts();
  return refreshing;
}

async function drawStaleParts() {
  isRefreshing = true;
  let failures = 0;
  for (const part of stale) { // which also yields what is added meanwhile
    stale.delete(part);
    try {
      await refreshers[part]();
      if (failures > 0) showContact("");
      failures = 0;
    } catch (error) {
      stale.add(part);
      showContact(messageOf(error));
      await sleep(backOff(failures++));
    }
  }
  isRefreshing = false;
}

/** @param {string} problem */
function showContact(problem) {
  Object.assign(find("#offline", HTMLElement), { textContent: `${problem} This page keeps trying, and will catch up.`, hidden: !problem });
}

const isUnchecked = () => document.querySelector("#unchecked") !== null;
let checkRetry = 0, checksFailed = 0;

/** No event tells that GitHub is back, so a plan that could not be checked is asked for again while it can be seen. */
function checkAgainSoon() {
  clearTimeout(checkRetry);
  checksFailed = isUnchecked() ? checksFailed + 1 : 0;
  if (checksFailed > 0) checkRetry = setTimeout(() => (document.hidden ? checkAgainSoon() : refresh("document")), backOff(checksFailed));
}

let freshnessRetry = 0;

async function showFreshness() {
  clearTimeout(freshnessRetry);
  if (revision() === "0") return;
  const answer = await request(`${page}/freshness`).catch(() => undefined), fact = answer && parse(answer.text).querySelector("body > .fact");
  if (fact) find("#freshness", HTMLElement).replaceChildren(fact);
  if (!fact || !answer.response.ok) freshnessRetry = setTimeout(showFreshness, 15_000);
}

/** @type {Record<string, (keyof refreshers)[]>} */
const outdates = {
  "turn.started": ["conversation"], "turn.ended": ["conversation", "document"], "turn.waiting": ["turn"], "plan.stale": [],
  "text.delta": ["turn"], "text.reset": ["turn"], "tool.called": ["turn"], "tool.finished": ["turn"],
  "plan.saved": ["document"], "plan.sharing-changed": ["document"], "plan.status-changed": ["document"], "step.changed": ["document"],
  "comment.created": ["document"], "comment.changed": ["document"],
  "review.submitted": ["document"], "review.dismissed": ["document"], "review.requested": [],
};

/** @param {string} type */
function onEvent(type) {
  if (type === "plan.stale" || type === "step.changed") showFreshness(); // a step changes when its work is merged
  refresh(...outdates[type]);
}

/**
 * Sends a form, and says so beside it if it was not taken, or was with a warning.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 * @param {Record<string, string>} [fields]
 */
async function submit(form, submitter, fields) {
  const within = form.closest("[role=tabpanel], #peek");
  try {
    const { refusal, warning } = await send(form, submitter, fields);
    tell(refusal ? problemIn(refusal) : warning, refusal ? "refusal" : "warning", within);
    return { isTaken: !refusal, isWarned: !!warning };
  } catch (error) {
    tell(`${messageOf(error)} Try again; nothing you typed is lost.`, "refusal", within);
    return { isTaken: false, isWarned: false };
  }
}

if (composer instanceof HTMLFormElement) {
  setUpComposer(composer, plan, async (key, taken) => {
    sending = true;
    showState();
    if ((await submit(composer, null, { key })).isTaken) {
      taken();
      log.scrollTop = log.scrollHeight;
      refresh("conversation");
    }
    sending = false;
    showState();
  });
  find("#stop", HTMLElement).addEventListener("click", async () => {
    if ((await submit(composer, null, { do: "stop", turn: running()?.dataset.turn ?? "", message: "" })).isTaken) refresh("conversation");
  });
}

main.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !form.hasAttribute("data-quiet")) return;
  event.preventDefault();
  const action = event.submitter?.getAttribute("value"), fields = new FormData(form), isInLog = log.contains(form);
  const foldID = form.closest(action === "resolve" ? "details" : "details:not(.thread)")?.id ?? "";
  const known = new Set([...threads.children].map((thread) => thread.id));
  const { isTaken, isWarned } = await submit(form, event.submitter), fold = document.getElementById(foldID);
  if (fold instanceof HTMLDetailsElement && (isTaken || foldID === "verdict")) closeFold(fold);
  if (isTaken && form.dataset.shows) showPanel(form.dataset.shows);
  if (isTaken && (foldID === "verdict" || action === "catch-up")) {
    read = String(fields.get("revision") ?? fields.get("base"));
    markSince(read);
  }
  if (isTaken && !isWarned && form.id === "new-comment" && fields.get("quote")) lowerPanel();
  await refresh(isInLog ? "conversation" : "document");
  const added = [...threads.querySelectorAll(".thread")].find((thread) => !known.has(thread.id));
  if (isTaken && action === "comment") added?.scrollIntoView({ block: "nearest" });
});

/**
 * Closes a fold, and passes on the focus that it had: from a thread to the next, and else to the fold's own summary.
 * @param {HTMLDetailsElement} fold
 */
function closeFold(fold) {
  const onward = fold.matches(".thread") && fold.nextElementSibling?.matches(".thread") ? fold.nextElementSibling : fold;
  if (fold.contains(document.activeElement)) onward.querySelector("summary")?.focus({ preventScroll: true });
  fold.open = false;
}

main.addEventListener("click", (event) => {
  const button = event.target instanceof Element && event.target.closest("button");
  if (!button) return;
  // A button may be redrawn as its opposite between the clicks of a double click, so the second one is dropped.
  if (event.detail > 1 && button.closest("[data-quiet]")) event.preventDefault();
  if (button.id === "all-threads") showAllThreads();
});

function showAllThreads() {
  showsAllThreads = true;
  return refresh("document");
}

/** Opens the panel that the address names. */
async function followAddress() {
  const name = location.hash.slice(1), thread = name.startsWith("thread-") && name.slice("thread-".length);
  if (name === "talk") showPanel("talk");
  if (name === "reviews") {
    showPanel("comments");
    document.querySelector("#reviews")?.scrollIntoView();
  }
  if (!thread || showThread(thread)) return;
  await showAllThreads();
  if (!showThread(thread)) tell("The thread that you followed has been deleted.", "warning");
}

// The editor's draft goes once the server says that this very version was saved.
const editorDraft = new Draft(`edit ${plan}`);
if (location.hash.startsWith("#saved=")) {
  if (location.hash === `#saved=${editorDraft.load()?.id}`) editorDraft.discard();
  history.replaceState(null, "", page);
}
find("#unsaved", HTMLElement).hidden = !editorDraft.load();

// An address that is passed on must not choose another reader's marks.
const address = new URL(location.href);
if (address.searchParams.has("since")) {
  address.searchParams.delete("since");
  history.replaceState(history.state, "", address);
}
const sinceBeforeReload = Number(history.state?.since);
if (sinceBeforeReload > 0 && sinceBeforeReload < Number(since)) {
  since = String(sinceBeforeReload);
  refresh("document");
} else {
  markSince(since);
}

restoreTyping(main);
for (const box of typedIn(threads)) box.closest(".thread")?.setAttribute("open", "");
if (strayDrafts().length > 0) refresh("document"); // which looks for their boxes among all threads first
showState();
log.scrollTop = log.scrollHeight;
setInterval(showState, 1000);
showWays();
showFreshness();
checkAgainSoon();
followAddress();
addEventListener("hashchange", () => {
  markSince(since); // it is a new entry of the history
  followAddress();
});
follow({
  page, after: Number(main.dataset.after), types: Object.keys(outdates), onEvent, onContact: showContact,
  onGap() {
    refresh("conversation", "document");
    showFreshness();
  },
});
