// The Play page's own helps: the order follows the turn, and the reader's mark follows the log.
//
// "Since you last looked" stays until the reader has caught up or acts, and the mark waits for that.
// What comes while the page is watched is not new, and what comes while it is hidden or offline is.
"use strict";

(() => {
  const part = (id) => document.getElementById(id);
  let watched = false;
  let due = null;
  let marked = null;

  function follow() {
    const place = document.querySelector(".order > [aria-current]");
    if (place && place !== due) {
      const [own, all] = [place, place.parentElement].map((each) => each.getBoundingClientRect());
      place.parentElement.scrollBy({ left: own.left - all.left - (all.width - own.width) / 2 });
    }
    due = place;
  }

  function note() {
    const [address, { head, as }] = [part("feed")?.dataset.seen, document.body.dataset];
    watched = address && !document.hidden && !part("since");
    if (!watched || marked === as + head) return;
    marked = as + head;
    live.post(address, { entry: Number(head) }, { keepalive: true }).catch(() => (marked = null));
  }

  document.addEventListener("live:fetching", ({ detail: { headers, afterwards } }) => {
    if (watched && part("offline").hidden) headers["X-Wardiary-Watched"] = "1";
    afterwards.push(follow, note);
  });
  document.addEventListener("visibilitychange", () => (watched = false));
  document.addEventListener("forms:sent", () => (watched = true));
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-caught-up]")) return;
    watched = true;
    live.refresh();
  });
  follow();
  note();
})();
