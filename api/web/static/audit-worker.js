// Checks a campaign's export as it arrives, off the page's thread.
//
// It is sent { address, wanted }, where `wanted` are the entries to tell about one by one. It
// answers with { progress } now and then, and last with { report }, { fault } or { failure }.
"use strict";

importScripts(...["sha256", "audit-chain", "audit-erasures", "audit-dice", "audit-secrets"].map((name) => `${name}.js${location.search}`));

const PATIENCE = 30000;
const PROGRESS_EVERY = 100;
const LINE_FEED = 10;

// The log did not arrive, which says nothing against it.
class Failure {
  constructor(code) {
    this.code = code;
  }
}

// A connection can die without a word, as when a phone leaves the room.
async function* chunksAt(address) {
  const connection = new AbortController();
  async function awaited(promise) {
    const timer = setTimeout(() => connection.abort(), PATIENCE);
    try {
      return await promise;
    } catch {
      throw new Failure("lost");
    } finally {
      clearTimeout(timer);
    }
  }
  try {
    const response = await awaited(fetch(address, { cache: "no-store", signal: connection.signal }));
    if ([401, 403, 404].includes(response.status)) throw new Failure("refused");
    // A page is the answer of a proxy, or of the Wi-Fi.
    if (!response.ok || response.headers.get("Content-Type")?.includes("html")) throw new Failure("lost");
    const reader = response.body.getReader();
    for (let next; !(next = await awaited(reader.read())).done; ) yield next.value;
  } finally {
    connection.abort();
  }
}

async function eachLine(chunks, take) {
  let begun = [];
  for await (const chunk of chunks) {
    let start = 0;
    for (let end; (end = chunk.indexOf(LINE_FEED, start)) >= 0; start = end + 1) {
      take(joined([...begun, chunk.subarray(start, end)]), true);
      begun = [];
    }
    begun.push(chunk.subarray(start));
  }
  take(joined(begun), false);
}

// The dice of some entries. What can be said of a key's draws is known only at the end.
class Tally {
  #table = 0;
  #draws = new Map();

  add(draws, typed) {
    this.#table += typed;
    for (const { key } of draws) this.#draws.set(key, (this.#draws.get(key) ?? 0) + 1);
    return this;
  }

  under(keys) {
    const counts = { checked: 0, unrevealed: 0, abandoned: 0, table: this.#table };
    for (const [key, draws] of this.#draws) counts[keys.fate(key)] += draws;
    return counts;
  }
}

async function audit({ address, wanted }) {
  const [chain, keys, seals, throws, all] = [new Chain(), new Keys(), new Seals(), new Throws(), new Tally()];
  const [sought, found] = [new Set(wanted), []];
  let told = -Infinity;
  await eachLine(chunksAt(address), (bytes, ended) => {
    const entry = chain.read(bytes, ended);
    if (!entry) return;
    keys.follow(entry);
    const secret = seals.follow(entry, chain.blanks.blanked.has(entry.number));
    if (secret) keys.followSecret(entry.number, secret);
    const { number, draws } = { ...entry, ...secret };
    const typed = secret?.erased ? 0 : throws.match({ ...entry, draws });
    all.add(draws, typed);
    if (sought.has(number)) found.push([number, chain.proof(entry), new Tally().add(draws, typed)]);
    if (performance.now() - told < PROGRESS_EVERY) return;
    told = performance.now();
    postMessage({ progress: number });
  });
  chain.end();
  const faults = [seals.wrongSecret, keys.wrongFace, throws.wrongDice];
  const [first] = faults.filter(Boolean).sort((one, other) => one.entry - other.entry);
  if (first) throw first;
  const each = Object.fromEntries(found.map(([number, proof, tally]) => [number, { ...proof, ...tally.under(keys) }]));
  const { play, blanked } = chain.blanks;
  return { entries: chain.entries, hash: chain.hash, play, blanked: [...blanked.keys()], ...all.under(keys), ...seals.counts, each };
}

onmessage = async ({ data }) => {
  try {
    postMessage({ report: await audit(data) });
  } catch (error) {
    if (error instanceof Fault) postMessage({ fault: error });
    else if (error instanceof Failure) postMessage({ failure: error.code });
    else setTimeout(() => { throw error; }); // The page hears of it as of a worker that did not load.
  }
};
