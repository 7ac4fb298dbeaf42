// Keeps a page up to date: listens to the campaign's stream, and fetches the page again when
// an entry is recorded, when the phone wakes, and when the network comes back.
//
// A fold or a dialog with `data-lazy` comes empty, unless the request for the page names it.
"use strict";

const live = (() => {
  const CHECK_EVERY = 20000;
  const RETRY_AFTER = 2000;
  const PATIENCE = 10000;
  const OWN_ANSWER = 400; // A form's own answer brings the update, unless it takes longer than this.
  const { dataset } = document.body;
  const offline = document.getElementById("offline");
  let stream = null;
  let retry = null;
  let queue = Promise.resolve();
  let waiting = null;

  function localTimes(root) {
    const format = new Intl.DateTimeFormat(document.documentElement.lang, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    for (const time of root.querySelectorAll("time")) {
      time.textContent = format.format(new Date(time.dateTime));
    }
  }

  function unfolded() {
    const held = picks.held();
    const folds = [...document.querySelectorAll("[data-lazy]")].filter((fold) => fold.open || held.has(fold) || dialogs.wants(fold));
    return folds.map((fold) => fold.dataset.lazy).join(" ");
  }

  async function fetchPage() {
    const headers = { "X-Wardiary-Unfolded": unfolded() };
    const afterwards = []; // A page's own script can add to both.
    document.dispatchEvent(new CustomEvent("live:fetching", { detail: { headers, afterwards } }));
    const response = await fetch(location.href, { headers, signal: AbortSignal.timeout(PATIENCE) });
    if (response.status >= 500) throw new Error(response.statusText);
    const next = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!next.getElementById("news")) throw new Error("Not ours: a proxy or the Wi-Fi answered.");
    localTimes(next);
    const update = (held) => morph(document.body, next.body, held);
    aim.steadying(next.body.dataset.head - dataset.head, () => notices.outlasting(() => picks.keeping(update)));
    document.title = next.title;
    offline.hidden = true;
    for (const step of afterwards) step();
  }

  // Fetches run one at a time, and a burst of entries shares one.
  function refresh() {
    waiting ??= queue = queue.then(() => {
      waiting = null;
      return fetchPage().catch(lost);
    });
    return waiting;
  }

  function hangUp() {
    stream?.close();
    stream = null;
    clearTimeout(retry);
  }

  function lost() {
    offline.hidden = false;
    hangUp();
    retry = setTimeout(resume, RETRY_AFTER);
  }

  function listen() {
    hangUp();
    if (!dataset.stream || document.hidden) return; // A browser has only six connections to give.
    const language = document.documentElement.lang;
    stream = new EventSource(`${dataset.stream}?after=${dataset.head}&lang=${language}&me=true${dataset.desk ? "&desk=true" : ""}`);
    stream.onerror = lost;
    stream.addEventListener("me", ({ data }) => data === dataset.seat || refresh());
    stream.addEventListener("desk", ({ data }) => data === dataset.desk || refresh());
    stream.onmessage = ({ data, lastEventId }) => {
      document.getElementById("news").textContent = JSON.parse(data).summary;
      const catchUp = () => Number(lastEventId) > Number(dataset.head) && refresh();
      setTimeout(catchUp, document.querySelector("form[aria-busy]") ? OWN_ANSWER : 0);
    };
  }

  async function resume() {
    hangUp();
    if (document.hidden) return;
    await refresh();
    if (offline.hidden) listen();
  }

  // A connection can die without a word, as when a phone leaves the room.
  async function check() {
    if (!stream) return;
    try {
      const campaign = dataset.stream.replace(/\/stream$/, "");
      const response = await fetch(campaign, { signal: AbortSignal.timeout(PATIENCE) });
      if (!response.ok || (await response.json()).head > Number(dataset.head)) await resume();
    } catch {
      lost();
    }
  }

  localTimes(document);
  if (dataset.stream) {
    listen();
    setInterval(check, CHECK_EVERY);
    document.addEventListener("visibilitychange", resume);
    addEventListener("focus", refresh); // Another window may have signed in as someone else.
    addEventListener("online", resume);
    addEventListener("offline", lost);
    addEventListener("pagehide", hangUp);
    addEventListener("pageshow", ({ persisted }) => persisted && resume());
  }
  document.addEventListener(
    "toggle",
    ({ target: fold }) => fold.matches("details[open][data-lazy]") && !fold.lastElementChild.children.length && refresh(),
    true,
  );

  // For what a script sends by itself, where no form does.
  function post(address, body, options) {
    const lang = new URLSearchParams(location.search).get("lang");
    return fetch(lang ? `${address}?${new URLSearchParams({ lang })}` : address, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-Wardiary-Page": "1", ...(dataset.as && { "X-Wardiary-As": dataset.as }) },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE),
      ...options,
    });
  }

  // The server sets the cookie, since Safari gives one that a script sets only a week to live.
  async function switchTo(language) {
    await post("/language", { language });
    const address = new URL(location);
    address.searchParams.delete("lang");
    address.href === location.href ? location.reload() : location.assign(address);
  }

  document.addEventListener("click", ({ target }) => {
    const language = target.closest("[data-language]")?.dataset.language;
    if (language) switchTo(language).catch(() => notices.toast(notices.say("unreachable")));
    if (target.closest("[data-print]")) print();
  });

  return { refresh, post };
})();
