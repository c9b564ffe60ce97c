// The plan's page: it shows a running turn from the event stream, and fetches the rendered parts anew.
(() => {
  const $ = (id) => document.getElementById(id);
  const main = document.querySelector("main");
  const page = `/plans/${main.dataset.plan}`, api = `/api${page}`, log = $("log"), composer = $("composer");
  let after = main.dataset.after;

  const trouble = (message) => Object.assign($("trouble"), { textContent: message ?? "", hidden: !message });
  const running = () => log.querySelector("[data-running]");
  const showState = () => composer && ($("stop").hidden = !($("send").disabled = !!running()));

  function add(parent, tag, className, text) {
    return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text ?? "" }));
  }

  // following keeps the log at its end, unless the reader has scrolled away.
  function following(change) {
    const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 80;
    change();
    if (atEnd) log.scrollTop = log.scrollHeight;
    showState();
  }

  async function part(name) {
    const response = await fetch(`${page}/${name}`);
    const html = await response.text();
    if (!response.ok || html.startsWith("<!doctype")) throw new Error("This page is out of date. Reload it.");
    return html;
  }

  async function refreshDocument() {
    const html = await part("document"), pane = $("document").parentElement, { scrollTop } = pane, focused = document.activeElement.id;
    $("document").innerHTML = html;
    pane.scrollTop = scrollTop;
    $(focused)?.focus({ preventScroll: true });
  }

  // The server leaves a running turn's steps out, so those shown so far are kept.
  async function refreshConversation() {
    const html = await part("conversation"), live = running();
    following(() => {
      log.innerHTML = html;
      if (live && running()?.dataset.turn === live.dataset.turn) running().replaceWith(live);
    });
  }

  function show(type, data) {
    const turn = running();
    if (!turn || turn.dataset.turn !== data.turn) return;
    const text = turn.querySelector(`[data-step="${data.step}"]`);
    if (type === "text.reset") text?.remove();
    if (type === "text.delta") {
      const block = text ?? add(turn, "p", "lines");
      block.dataset.step = data.step;
      block.append(data.text);
    }
    if (type === "tool.called") {
      const call = add(turn, "p", "call pending");
      call.dataset.call = data.call;
      add(call, "code", "", data.tool);
      try {
        const { query, path, glob, ref } = JSON.parse(data.arguments);
        call.append(" ", [query, path, glob, ref].filter(Boolean).join(" "));
      } catch { /* long or broken arguments are not shown */ }
    }
    if (type === "tool.finished") {
      const call = turn.querySelector(`[data-call="${CSS.escape(data.call)}"]`);
      call?.classList.remove("pending");
      if (call && data.reason) add(call, "span", "state missing", data.reason);
    }
  }

  // Events are dealt with one at a time, since some wait for the server.
  let queue = Promise.resolve();
  const inTurn = (work) => (queue = queue.then(work).catch((error) => trouble(error.message)));

  function listen() {
    const stream = new EventSource(`${api}/events?after=${after}`);
    for (const type of ["turn.started", "text.delta", "text.reset", "tool.called", "tool.finished", "plan.saved", "turn.ended"]) {
      stream.addEventListener(type, (event) => {
        after = event.lastEventId;
        inTurn(async () => {
          if (type === "turn.started" || type === "turn.ended") await refreshConversation();
          if (type === "plan.saved" || type === "turn.ended") await refreshDocument();
          following(() => show(type, JSON.parse(event.data)));
        });
      });
    }
    stream.onopen = () => trouble();
    stream.onerror = () => { // the browser reconnects by itself, unless the server refused
      if (stream.readyState !== EventSource.CLOSED) return;
      trouble("Live updates have stopped. If this stays, reload the page.");
      setTimeout(listen, 5000);
    };
  }

  async function post(path, body) {
    const response = await fetch(api + path, { method: "POST", body: body && JSON.stringify(body) });
    if (!response.ok) throw new Error((await response.json()).message);
    trouble();
  }

  composer?.addEventListener("submit", (event) => {
    event.preventDefault();
    $("send").disabled = true;
    inTurn(async () => {
      await post("/turns", { message: composer.message.value }).finally(showState);
      composer.reset();
      await refreshConversation();
      log.scrollTop = log.scrollHeight;
    });
  });
  composer?.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.target !== composer.message) return;
    event.preventDefault();
    if (!$("send").disabled) composer.requestSubmit();
  });
  $("stop")?.addEventListener("click", () => inTurn(() => running() && post(`/turns/${running().dataset.turn}/cancel`)));
  $("document").addEventListener("submit", (event) => {
    event.preventDefault();
    inTurn(async () => {
      const response = await fetch(page, { method: "POST", body: new URLSearchParams(new FormData(event.target)), redirect: "manual" });
      if (response.type !== "opaqueredirect") throw new Error("That was not saved: the plan may have just changed. Try again.");
    });
  });

  fetch(`${api}/drift`).then((response) => response.json()).then(({ head, commit, branch, counts, reason, message }) => {
    const stale = (counts?.edited ?? 0) + (counts?.deleted ?? 0);
    $("drift").firstChild.textContent = reason ? message : `${branch} has moved on. Citations edited or deleted: ${stale}. Moved: ${counts?.moved ?? 0}.`;
    $("drift").hidden = !reason && head === commit;
  }, () => {});

  log.scrollTop = log.scrollHeight;
  showState();
  listen();
})();
