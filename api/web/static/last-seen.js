// Moves the reader's mark while the page is in sight, and keeps "Since you last looked" through
// live updates. What comes while the page is hidden or offline is added to it.
//
// A page with no such list (`data-lists`) only keeps up a mark that was at the log's end.
"use strict";

(() => {
  const offline = document.getElementById("offline");
  const shown = () => document.getElementById("last-seen")?.dataset;
  let away = document.hidden;
  let dismissed = false;
  let following = false;

  function note() {
    const { key, mark, lists, address } = shown() ?? {};
    if (!key || document.hidden) return;
    const { head, as } = document.body.dataset;
    following ||= !mark || mark === head;
    if (mark === head || !(lists || following)) return;
    fetch(address, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-Wardiary-Page": "1", "X-Wardiary-As": as },
      body: JSON.stringify({ entry: Number(head) }),
      keepalive: true,
    }).catch(() => {}); // The next update tries again.
  }

  function leave() {
    away = true;
    following = false;
  }

  document.addEventListener("live:fetching", ({ detail: fetching }) => {
    if (!shown()) return;
    if (!offline.hidden) leave();
    const { key, after, last } = shown();
    const { head } = document.body.dataset;
    const [from, to] = dismissed || after === last ? [head, head] : [after, last];
    const [back, cleared] = [away && !document.hidden, dismissed];
    fetching.headers["X-Wardiary-Unseen"] = `${key} ${from}-${away ? "" : to}`;
    fetching.afterwards.push(() => {
      if (back && !document.hidden) away = false;
      if (cleared) dismissed = false;
      if (shown()?.key !== key) following = false;
      if (!away) note();
    });
  });
  document.addEventListener("visibilitychange", () => document.hidden && leave());
  addEventListener("pagehide", leave);
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-caught-up]")) return;
    dismissed = true;
    live.refresh();
  });
  note();
})();
