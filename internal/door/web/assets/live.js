// Keeps a page told of its plan's events. Over HTTP/1.1 a browser has six connections to a site, and a stream holds one. So only the
// page that was used last has a stream. Any other that can be seen asks now and then whether something has happened.
import { backOff, fetchPart, messageOf } from "./requests.js";

const askEvery = 2000, checkStreamEvery = 30_000;

/**
 * @param {object} listener
 * @param {string} listener.page The plan's address.
 * @param {number} listener.after The id of the last event that the page shows.
 * @param {string[]} listener.types
 * @param {(type: string) => void} listener.onEvent
 * @param {() => void} listener.onGap Called when events have been missed.
 * @param {(problem: string) => void} listener.onContact Called with "" when the service answers, and else with why it does not.
 */
export function follow({ page, after, types, onEvent, onGap, onContact }) {
  const others = new BroadcastChannel("streams");
  /** @type {EventSource | undefined} */
  let stream;
  let mayStream = false, failures = 0, timer = 0;

  function open() {
    stream = new EventSource(`/api${page}/events?after=${after}`);
    for (const type of types) {
      stream.addEventListener(type, (event) => {
        after = Math.max(after, Number(event.lastEventId));
        onEvent(type);
      });
    }
    stream.onopen = () => {
      failures = 0;
      onContact("");
    };
    stream.onerror = () => { // a stream cannot say what went wrong, but asking can
      close();
      askIn(backOff(failures++));
    };
    askIn(checkStreamEvery);
  }

  function close() {
    stream?.close();
    stream = undefined;
  }

  /** @param {number} milliseconds */
  function askIn(milliseconds) {
    clearTimeout(timer);
    if (!document.hidden) timer = setTimeout(ask, milliseconds);
  }

  async function ask() {
    try {
      const last = Number((await fetchPart(`${page}/pulse`)).html);
      onContact("");
      if (last > after) {
        after = last;
        close(); // if there is a stream, it has died without a word
        onGap();
      }
      if (mayStream && !stream) open();
      else askIn(stream ? checkStreamEvery : askEvery);
    } catch (error) {
      onContact(messageOf(error));
      close();
      askIn(backOff(++failures));
    }
  }

  function claim() {
    if (mayStream || document.hidden) return;
    mayStream = true;
    others.postMessage("taken");
    open();
  }

  function yieldStream() {
    mayStream = false;
    close();
    askIn(askEvery);
  }

  others.onmessage = yieldStream;
  document.addEventListener("visibilitychange", () => (document.hidden ? yieldStream() : claim()));
  for (const type of ["focus", "pointerdown", "keydown"]) addEventListener(type, claim);
  addEventListener("online", () => askIn(0));
  claim();
}
