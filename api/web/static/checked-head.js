// The last entry that this browser checked in a campaign, by which it sees a change to the past.
//
// What is kept is { entries, hash, time }. A log that parts from it adds `alarm`, and the head then
// stays as it is until the person accepts that log.
"use strict";

function checkedHead(campaign) {
  const KEY = `wardiary-checked:${campaign}`;
  let unsaved = null; // Stands in for storage that is blocked or full, while the page is open.

  function read() {
    try {
      const kept = unsaved ?? JSON.parse(localStorage.getItem(KEY));
      return Number.isInteger(kept?.entries) && typeof kept.hash === "string" && Number.isFinite(kept.time) ? kept : null;
    } catch {
      return null;
    }
  }

  function write(kept) {
    try {
      localStorage.setItem(KEY, JSON.stringify(kept));
      unsaved = null;
    } catch {
      unsaved = kept;
    }
  }

  // Takes the report on a sound log. Gives the earlier head, if the log still holds it.
  function advance({ entries, hash, each }) {
    const [kept, head] = [read(), { entries, hash, time: Date.now() }];
    if (!kept) return write(head);
    const holds = each[kept.entries]?.hash === kept.hash;
    if (holds && !kept.alarm) {
      write(head);
      return kept;
    }
    // A log that has come right again does not unsay what was seen.
    const seen = holds ? kept.alarm : { code: entries < kept.entries ? "shorter" : "rewritten", last: entries };
    write({ ...kept, alarm: { ...seen, head } });
  }

  function accept() {
    const alarm = read()?.alarm;
    if (alarm) write(alarm.head);
  }

  return { read, advance, accept, lasts: () => !unsaved };
}
