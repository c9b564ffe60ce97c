// The plan's page. Events only say which of its parts are out of date, and the server draws those anew.
import { showPanel } from "./comments.js";
import { setUpComposer } from "./composer.js";
import { find } from "./dom.js";
import { Draft } from "./drafts.js";
import { redraw, restoreTyping, send } from "./forms.js";
import { follow } from "./live.js";
import { backOff, fetchPart, messageOf, parse, problemIn, request, sleep } from "./requests.js";

const main = find("main", HTMLElement), log = find("#log", HTMLElement), paper = find("#document", HTMLElement);
const composer = document.querySelector("#composer"); // absent without a model
const plan = main.dataset.plan ?? "", page = `/plans/${plan}`;
const running = () => /** @type {HTMLElement | null} */ (log.querySelector("[data-running]"));
const revision = () => find("[data-revision]", HTMLElement, paper).dataset.revision ?? "0";
// Changes are marked from this revision on.
let since = main.dataset.since ?? "0";
let sending = false;
/** @type {{why: string, until: number} | undefined} */
let wait;

/** @type {(id: string, message: string) => void} */
const tell = (id, message) => void Object.assign(find(`#${id}`, HTMLElement), { textContent: message, hidden: !message });

function showState() {
  const seconds = wait ? Math.ceil((wait.until - Date.now()) / 1000) : 0;
  if (seconds > 0) running()?.setAttribute("data-waiting", `${wait?.why}, trying again in ${seconds} s`);
  else running()?.removeAttribute("data-waiting");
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
  if (atEnd) log.scrollTop = log.scrollHeight;
  showState();
}

const refreshers = {
  async conversation() {
    const { html } = await fetchPart(`${page}/conversation${location.search}`);
    following(() => redraw(log, parse(html).body));
  },
  async document() {
    const query = new URLSearchParams(location.search);
    query.set("since", since);
    const before = revision(), parts = parse((await fetchPart(`${page}/document?${query}`)).html);
    for (const fresh of [...parts.body.children]) redraw(find(`#${fresh.id}`, HTMLElement), fresh);
    if (since === "0") since = revision(); // a first draft is all new
    if (revision() !== before) showFreshness();
    markOutline();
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
let isRefreshing = false;

/**
 * Draws parts anew, one at a time, and goes on trying until it has.
 * @param {(keyof refreshers)[]} parts
 */
async function refresh(...parts) {
  for (const part of parts) stale.add(part);
  if (isRefreshing) return;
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
  tell("offline", problem && `${problem} This page keeps trying, and will catch up.`);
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
  "turn.started": ["conversation"], "turn.ended": ["conversation", "document"], "turn.waiting": [], "plan.stale": [],
  "text.delta": ["turn"], "text.reset": ["turn"], "tool.called": ["turn"], "tool.finished": ["turn"],
  "plan.saved": ["document"], "plan.sharing-changed": ["document"], "plan.status-changed": ["document"], "step.changed": ["document"],
  "comment.created": ["document"], "comment.changed": ["document"], "review.submitted": ["document"], "review.requested": [],
};

/** @type {(type: string, data: string) => void} */
function onEvent(type, data) {
  if (type === "plan.stale") showFreshness();
  if (/^(turn|text|tool)\./.test(type)) wait = undefined;
  if (type === "turn.waiting") {
    const { reason, retryAt, seconds } = JSON.parse(data);
    // An event may be replayed long after it happened, and this clock may be behind the server's.
    const until = Math.min(Date.parse(retryAt), Date.now() + seconds * 1000);
    wait = { until, why: reason === "rate-limited" ? "Rate-limited" : "The model's provider is overloaded or not answering" };
  }
  refresh(...outdates[type]);
}

/**
 * Waits for a form's answer, and says so if it was not taken.
 * @param {Promise<Document | null>} sent
 */
async function wasTaken(sent) {
  const problem = await sent.then((refusal) => (refusal ? problemIn(refusal) : ""), (error) => `${messageOf(error)} Try again; nothing you typed is lost.`);
  tell("trouble", problem);
  return !problem;
}

if (composer instanceof HTMLFormElement) {
  setUpComposer(composer, plan, async (key, taken) => {
    sending = true;
    showState();
    if (await wasTaken(send(composer, null, { key }))) {
      taken();
      log.scrollTop = log.scrollHeight;
      refresh("conversation");
    }
    sending = false;
    showState();
  });
  find("#stop", HTMLElement).addEventListener("click", async () => {
    if (await wasTaken(send(composer, null, { do: "stop", turn: running()?.dataset.turn ?? "", message: "" }))) refresh("conversation");
  });
}

main.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !form.hasAttribute("data-quiet")) return;
  event.preventDefault();
  if (event.submitter?.id === "review") showPanel("talk");
  if (form.dataset.shows) showPanel(form.dataset.shows);
  const foldID = form.closest("details:not(.thread)")?.id ?? "", isTaken = await wasTaken(send(form, event.submitter));
  const fold = document.getElementById(foldID);
  if (fold instanceof HTMLDetailsElement && (isTaken || foldID === "verdict")) fold.open = false;
  refresh(log.contains(form) ? "conversation" : "document");
});

let changeShown = -1;

main.addEventListener("click", (event) => {
  const button = event.target instanceof Element && event.target.closest("button");
  if (!button) return;
  // A button may be redrawn as its opposite between the clicks of a double click, so the second one is dropped.
  if (event.detail > 1 && button.closest("[data-quiet]")) event.preventDefault();
  if (button.id === "hide-changes") {
    since = revision();
    refresh("document");
  }
  if (button.id === "next-change") {
    const changed = [...new Set([...paper.querySelectorAll("ins, del[data-added], .is-added")].map((mark) => mark.closest("p, li, tr, pre") ?? mark))];
    changed.at(++changeShown % changed.length)?.scrollIntoView({ block: "center" });
  }
});

// The outline marks the last heading that has passed the top of the view.
function markOutline() {
  const links = [...find("#rail", HTMLElement).querySelectorAll("a")];
  const current = links.findLast((link) => (document.getElementById(link.getAttribute("href")?.slice(1) ?? "")?.getBoundingClientRect().top ?? Infinity) < 240);
  for (const link of links) link.classList.toggle("is-current", link === (current ?? links[0]));
}
find(".paper", HTMLElement).addEventListener("scroll", markOutline, { passive: true });

// The editor's draft goes once the server says that this very version was saved.
const editorDraft = new Draft(`edit ${plan}`);
if (location.hash.startsWith("#saved=")) {
  if (location.hash === `#saved=${editorDraft.load()?.id}`) editorDraft.discard();
  history.replaceState(null, "", page);
}
find("#unsaved", HTMLElement).hidden = !editorDraft.load();

if (location.hash === "#talk") showPanel("talk");
restoreTyping(main);
log.scrollTop = log.scrollHeight;
setInterval(showState, 1000);
showState();
markOutline();
showFreshness();
follow({
  page, after: Number(main.dataset.after), types: Object.keys(outdates), onEvent, onContact: showContact,
  onGap() {
    refresh("conversation", "document");
    showFreshness();
  },
});
