// That each revealed secret is the one that was sealed, and that its entry records just what it
// holds. It follows domain/audit/secrets.py.
"use strict";

class Seals {
  wrongSecret = null; // The first.
  #sealed = new Map(); // By entry: its seal, and the key in force.
  #revealed = 0;
  #erased = 0;

  get counts() {
    return { sealed: this.#sealed.size, revealed: this.#revealed, erasedSecrets: this.#erased };
  }

  // Gives the nonce and the draws of the secret that the entry reveals, if it does.
  follow(entry, isBlanked) {
    try {
      const [first, last] = [entry.events[0], entry.events[entry.events.length - 1]];
      const stray = entry.events.slice(0, -1).some((each) => isEvent(each, "SecretSealed") || isEvent(each, "SecretRevealed"));
      const kind = isEvent(last, "SecretSealed") ? "secret" : isEvent(last, "SecretRevealed") ? "reveal" : null;
      if (stray || kind !== (["secret", "reveal"].includes(entry.kind) ? entry.kind : null)) throw new TypeError("Out of place.");
      if (kind === "reveal") return last.data.nonce === Blanks.BLANK ? this.#lose(entry, last.data, isBlanked) : this.#open(entry, last.data);
      for (const number of isEvent(first, "WordsErased") ? (first.data.erased ?? []) : []) this.#erased += this.#sealed.delete(number);
      if (kind === "secret") {
        if (first !== last || !isHash(last.data.seal)) throw new TypeError("It is no seal.");
        this.#sealed.set(entry.number, { seal: last.data.seal, key: entry.key });
      }
    } catch (error) {
      this.wrongSecret ??= error instanceof Fault ? error : new Fault("malformed", entry.number);
    }
    return null;
  }

  // An erased reveal's seal and dice can never be checked.
  #lose({ draws }, { of, content }, isBlanked) {
    if (!(isBlanked && content === Blanks.BLANK && !draws.length && this.#sealed.delete(of))) throw new TypeError("It is no reveal.");
    this.#erased++;
    return { erased: true, draws: [] };
  }

  #open({ number, events, draws: open }, { of, nonce, content }) {
    const { seal, key } = this.#sealed.get(of);
    if (!isHash(nonce) || open.length) throw new TypeError("It is no reveal.");
    const unlike = new Fault("secret", number, { sealed: of });
    if (hex(sha256(joined([unhex(nonce), utf8(content)]))) !== seal) throw unlike;
    const held = JSON.parse(content);
    const told = events.slice(0, -1);
    const due = Seals.#asRevealed(held, told[0].data);
    if (due.length !== told.length || !due.every((event, place) => Seals.#alike(event, told[place]))) throw unlike;
    const inTurn = (draw, index) => draw.key === key && draw.index === index && draw.face >= 1 && draw.face <= draw.sides;
    if (!Chain.areDraws(held.draws) || !held.draws.every(inTurn)) throw new TypeError("They are not its draws.");
    this.#sealed.delete(of);
    this.#revealed++;
    return { nonce, draws: held.draws };
  }

  // A sheet gets its id when it joins the roster, and its rank too if the GM gave none.
  static #asRevealed({ kind, body, events }, { id, rank }) {
    if (kind === "note" || kind === "roll") return events;
    const settled = "rank" in events[0].data && !body.rank ? { id, rank } : { id };
    return events.map(({ type, data }, place) => ({ type, data: { ...data, ...(place ? { target: id } : settled) } }));
  }

  // An event that was sealed in an earlier revision is revealed in today's, which only `verify` can compare.
  static #alike(sealed, told) {
    if (sealed.type === told.type) return Chain.canonical(sealed.data) === Chain.canonical(told.data);
    const [[name, was], [other, now]] = [sealed, told].map(({ type }) => type.split(".v"));
    return name === other && Number(was) < Number(now);
  }
}
