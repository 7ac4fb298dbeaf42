// An export's dice: their keys, their draws, and that the events show those draws. It follows
// domain/audit/verify.py, but reads the log once, so draws wait for their key to be revealed.
"use strict";

const OWN_INDEXES = 1e9;
const isEvent = (event, name) => event.type.startsWith(`${name}.`);
const isHash = (text) => typeof text === "string" && /^[0-9a-f]{64}$/.test(text);

// The keys in turn: each committed to before its draws, which leave no index out.
class Keys {
  wrongFace = null; // The first. A break in the chain, even a later one, is told before it.
  #number = 0;
  #commitment = null; // Null between one key's end and the next.
  #draws = []; // Under the key in use, each with its entry.
  #drawn = new Map(); // How many of them are open, under 0, and of the deep rulings on each entry.
  #secretDraws = []; // The same, of the secret rolls revealed so far, each with its nonce too.
  #fates = new Map();
  #revealed = new Map();

  follow({ number, draws, events, key, drawn }) {
    const expect = (key, index, run) => {
      const next = run * OWN_INDEXES + (this.#drawn.get(run) ?? 0);
      if (!this.#commitment || key !== this.#number || index !== next) throw new Fault("skipped", number);
    };
    const run = draws[0]?.index >= OWN_INDEXES && isEvent(events[0], "Ruled") ? events[0].data.entry : 0;
    for (const draw of draws) {
      expect(draw.key, draw.index, run);
      this.#drawn.set(run, (this.#drawn.get(run) ?? 0) + 1);
      if (draw.face < 1 || draw.face > draw.sides) throw new Fault("malformed", number);
      this.#draws.push([number, draw]);
    }
    for (const event of events) this.#change(event, number);
    expect(key, drawn, 0);
  }

  // A secret roll and its key may be revealed in either order.
  followSecret(entry, { nonce, draws }) {
    for (const draw of draws) {
      if (draw.key === this.#number) this.#secretDraws.push([entry, draw, nonce]);
      else if (this.#revealed.has(draw.key)) this.#recompute(entry, draw, nonce);
    }
  }

  // What can be said of the draws under a key.
  fate(key) {
    return this.#fates.get(key) ?? "unrevealed";
  }

  #change(event, entry) {
    const { number, commitment, key } = event.data;
    if (isEvent(event, "KeyCommitted")) {
      if (this.#commitment || number !== this.#number + 1) throw new Fault("skipped", entry);
      [this.#number, this.#commitment, this.#draws, this.#secretDraws] = [number, commitment, [], []];
      this.#drawn.clear();
    } else if (isEvent(event, "KeyRevealed") || isEvent(event, "KeyAbandoned")) {
      if (!this.#commitment || number !== this.#number) throw new Fault("skipped", entry);
      const revealed = isEvent(event, "KeyRevealed");
      if (revealed) this.#reveal(key, entry);
      this.#fates.set(number, revealed ? "checked" : "abandoned");
      this.#commitment = null;
    }
  }

  #reveal(key, revealedIn) {
    if (!isHash(key)) throw new Fault("malformed", revealedIn);
    const secret = unhex(key);
    if (hex(sha256(secret)) !== this.#commitment) throw new Fault("key", revealedIn);
    this.#revealed.set(this.#number, secret);
    for (const drawn of [...this.#draws, ...this.#secretDraws]) this.#recompute(...drawn);
  }

  #recompute(entry, { key, salt, index, sides, face }, nonce) {
    const message = utf8(`${nonce ? `${nonce}\0` : ""}${salt}:${index}`);
    const due = Number(BigInt(`0x${hex(hmac(this.#revealed.get(key), message))}`) % BigInt(sides)) + 1;
    if (due === face || this.wrongFace?.entry <= entry) return;
    this.wrongFace = new Fault("face", entry, { recorded: face, face: due });
  }
}

// That the faces and cards in the events are the draws: all of them, and no others.
const Throws = (() => {
  const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
  const DECK = [...[..."SHDC"].flatMap((suit) => RANKS.map((rank) => rank + suit)), "RJ", "BJ"];

  // Each card's place among those left, as `Deck` in domain/combat/deck.py has it. When the deck
  // runs out, all but the cards in hand are shuffled.
  function* dealt(hands, gone, table, inHand = []) {
    let left = DECK.filter((card) => !gone.includes(card));
    const kept = [...inHand];
    for (const { card: best, drawn = [best] } of hands) {
      for (const [taken, card] of drawn.entries()) {
        if (!left.length) left = DECK.filter((each) => ![...kept, ...drawn.slice(0, taken)].includes(each));
        const place = left.indexOf(card);
        if (place < 0) throw new TypeError("The card is not in the deck.");
        yield { pool: "cards", sides: left.length, face: place + 1, table };
        left.splice(place, 1);
      }
      kept.push(best);
    }
  }

  // Any event may have `pools` or a list of `cards`, so a new kind with those needs nothing here.
  function facesIn(events) {
    const found = [];
    for (const event of events) {
      const { data } = event;
      for (const { name, sides, faces, table } of data.pools ?? []) {
        for (const face of faces) found.push({ pool: name, sides, face, table });
      }
      if (isEvent(event, "RoundDealt")) found.push(...dealt(data.hands, data.gone ?? [], data.table, data.beside));
      else if (Array.isArray(data.cards)) found.push(...dealt(data.cards.map((card) => ({ card })), [], data.table));
    }
    return found;
  }

  // Each pool's server dice as one text, so that `startsWith` compares the first of them.
  function byPool(faces) {
    const pools = new Map();
    for (const { pool, sides, face, table } of faces) {
      if (!table) pools.set(pool, (pools.get(pool) ?? "") + JSON.stringify([sides, face]));
    }
    return pools;
  }

  return class {
    wrongDice = null; // The first.
    #thrown = new Map(); // By entry and throw: 0, or the ruling that replayed it.
    #typed = new Map(); // The same.

    // Gives how many faces and cards the entry brings from the table.
    match(entry) {
      try {
        return isEvent(entry.events[0], "Ruled") ? this.#ruling(entry) : this.#command(entry);
      } catch (error) {
        this.wrongDice ??= error instanceof Fault ? error : new Fault("malformed", entry.number);
        return 0;
      }
    }

    #command({ number, draws, events }) {
      const faces = facesIn(events);
      const [drawn, shown] = [byPool(draws), byPool(faces)];
      if (drawn.size !== shown.size || [...drawn].some(([pool, dice]) => shown.get(pool) !== dice)) {
        throw new Fault("dice", number);
      }
      if (drawn.size) this.#thrown.set(`${number}/0`, drawn);
      return this.#newlyTyped(`${number}/0`, faces);
    }

    #ruling({ number, draws, events }) {
      const { entry: ruled, ruling, revisions = [] } = events[0].data;
      const throws = new Map(revisions.map((revision) => [revision.entry, revision.throw ?? 0]));
      const dishonest = new Fault("dice", number);
      let drawn = byPool(draws);
      let typed = 0;
      if (ruling === "replay") this.#thrown.set(`${ruled}/${number}`, new Map());
      events.forEach((event, place) => {
        if (!isEvent(event, "EntryRewritten")) return;
        const { entry, events: count } = event.data;
        if (!(entry < number && count > 0)) throw new Fault("malformed", number);
        const id = `${entry}/${throws.get(entry)}`;
        if (throws.get(entry) === 0 && !this.#thrown.has(id)) this.#thrown.set(id, new Map());
        const faces = facesIn(events.slice(place + 1, place + 1 + count));
        const [thrown, shown] = [this.#thrown.get(id), byPool(faces)];
        if (!thrown) throw dishonest;
        if (entry === ruled) {
          for (const [pool, dice] of drawn) {
            thrown.set(pool, (thrown.get(pool) ?? "") + dice);
            if (shown.get(pool) !== thrown.get(pool)) throw dishonest;
          }
          drawn = new Map();
        }
        // An amend may need fewer dice than were thrown, but never others.
        for (const [pool, dice] of shown) if (!thrown.get(pool)?.startsWith(dice)) throw dishonest;
        typed += this.#newlyTyped(id, faces);
      });
      if (drawn.size) throw dishonest;
      return typed;
    }

    // A face that a ruling carries over counts once.
    #newlyTyped(id, faces) {
      const before = this.#typed.get(id) ?? [];
      const unclaimed = [...before];
      const fresh = [];
      for (const { pool, sides, face } of faces.filter(({ table }) => table)) {
        const die = JSON.stringify([pool, sides, face]);
        const place = unclaimed.indexOf(die);
        if (place < 0) fresh.push(die);
        else unclaimed.splice(place, 1);
      }
      if (fresh.length) this.#typed.set(id, [...before, ...fresh]);
      return fresh.length;
    }
  };
})();
