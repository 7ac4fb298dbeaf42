// The last entry that this browser checked in a campaign, by which it sees a change to the past.
//
// What is kept is { entries, hash, play, time }. A log that parts from it adds `alarm`, and the head then
// stays as it is until the person accepts that log.
//
// Safari clears all that a script has stored after seven days without a visit, but not a cookie
// that the server set. So the server is asked, at `address`, to set a spare copy. It could set
// another, so the copy is read only when the browser's own is gone, and is then marked `spare`.
"use strict";

function checkedHead(campaign, address) {
  const KEY = `wardiary-checked:${campaign}`;
  let unsaved = null; // Stands in for storage that is blocked or full, while the page is open.
  let copying = Promise.resolve();

  function parsed(json) {
    try {
      const kept = JSON.parse(json());
      return Number.isInteger(kept?.entries) && typeof kept.hash === "string" && Number.isFinite(kept.time) ? kept : null;
    } catch {
      return null;
    }
  }

  const own = () => parsed(() => localStorage.getItem(KEY));
  const cookie = () => document.cookie.match(/(?:^|; )wardiary_checked=([^;]*)/)?.[1];

  function read() {
    const kept = unsaved ?? own();
    const spare = kept ? null : parsed(() => decodeURIComponent(cookie()));
    return spare ? { ...spare, spare: true } : kept;
  }

  async function copy() {
    const kept = own();
    const copied = kept && encodeURIComponent(JSON.stringify(kept));
    if (!copied || copied === cookie()) return;
    await live.post(address, { head: copied });
  }

  // One at a time, so that the latest stays. If one fails, the next visit tries again.
  const keepSpare = () => (copying = copying.then(copy).catch(() => {}));

  function write(kept) {
    try {
      localStorage.setItem(KEY, JSON.stringify(kept));
      unsaved = null;
    } catch {
      unsaved = kept;
    }
    keepSpare();
  }

  // Takes the report on a sound log. Gives the earlier head, if the log still holds it.
  function advance({ entries, hash, play, each }) {
    const [kept, head] = [read(), { entries, hash, play, time: Date.now() }];
    if (!kept) return write(head);
    const found = each[kept.entries];
    const holds = found?.hash === kept.hash && (kept.play ?? found.play) === found.play;
    if (holds && !kept.alarm) {
      write(head);
      return { ...kept, unproved: kept.play ? 0 : found.unproved }; // No erasure weakens a hash of play.
    }
    // A log that has come right again does not unsay what was seen.
    const seen = holds ? kept.alarm : { code: entries < kept.entries ? "shorter" : "rewritten", last: entries };
    write({ ...kept, alarm: { ...seen, head } });
  }

  function accept() {
    const alarm = read()?.alarm;
    if (alarm) write(alarm.head);
  }

  keepSpare();
  return { read, advance, accept, lasts: () => !unsaved, copied: () => copying };
}
