// Says how a running turn is getting on. The server gives the times as they were when it drew the turn, and they tick on here.

/** The seconds after which a model's silence is worth a word. */
const longSilence = 20;

/** @type {WeakMap<Element, number>} When each line was first seen. */
const drawnAt = new WeakMap();

/** @param {number} seconds */
function inWords(seconds) {
  const minutes = Math.floor(seconds / 60), rest = Math.floor(seconds % 60);
  return [minutes ? `${minutes} min` : "", rest || !minutes ? `${rest} s` : ""].join(" ").trim();
}

export function showPace() {
  const line = document.querySelector(".pace");
  if (!(line instanceof HTMLElement)) return;
  if (!drawnAt.has(line)) drawnAt.set(line, Date.now());
  const since = (Date.now() - (drawnAt.get(line) ?? 0)) / 1000;
  const [elapsed = 0, silence = 0, stall = 0, retries = 0, retryIn = 0] =
    ["elapsed", "silence", "stall", "retries", "retryIn"].map((name) => Number(line.dataset[name]));
  const silentFor = silence + since - retryIn;
  let state = "Working…";
  if (since < retryIn) {
    const why = "rateLimited" in line.dataset ? "Rate-limited" : "The model's provider is overloaded or not answering";
    state = `${why}, trying again in ${inWords(Math.ceil(retryIn - since))}.`;
  } else if (stall > 0 && silentFor >= longSilence) {
    state = `The model has sent nothing for ${inWords(silentFor)}. After ${inWords(stall)} it is asked again.`;
  }
  const attempt = retries > 0 && since >= retryIn ? ` This is attempt ${retries + 1}.` : "";
  line.textContent = `${state}${attempt} ${inWords(elapsed + since)} so far.`;
}
