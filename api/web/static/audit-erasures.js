// The hash of play, and that each entry which no longer matches its hash is just as an erasure left
// it. It follows domain/engine/erasable.py and domain/audit/erasures.py.
"use strict";

const Blanks = (() => {
  const BLANK = "███";
  const FIELDS = [
    "text", "story", "citation", "title", "reason", "question", "date_in_game", "briefing", "biography", "epilogue",
    "content", "nonce",
  ];
  const LABEL = " # ";
  const objects = (listed) => (Array.isArray(listed) ? listed.filter((each) => each?.constructor === Object) : []);

  // Each place that has words or their blank: its holder, its field, and what stays in front of them.
  function slots(data) {
    const places = FIELDS.map((field) => [data, field, ""]);
    for (const modifier of objects(data.modifiers)) {
      if (["own", "mission", "reroll", undefined].includes(modifier.kind)) places.push([modifier, "detail", ""]);
    }
    for (const change of objects(data.changes)) {
      if (change.field === "biography") places.push([change, "before", ""], [change, "after", ""]);
    }
    if (data.expression?.includes?.(LABEL)) places.push([data, "expression", `${data.expression}`.split(LABEL)[0] + LABEL]);
    return places.filter(([holder, field, before]) => typeof holder[field] === "string" && holder[field] !== before);
  }

  function blanked(event) {
    if (!slots(event.data).length) return event;
    const copy = JSON.parse(JSON.stringify(event));
    for (const [holder, field, before] of slots(copy.data)) holder[field] = before + BLANK;
    return copy;
  }

  return class {
    static BLANK = BLANK;
    play = "0".repeat(64);
    blanked = new Map(); // By entry: the digest of what is left of it.
    #nameless = new Map(); // Of those, the unsigned, with their member.
    #format = 1;
    #vouched = new Map(); // By entry: the last erasure that names it, and the digest there.
    #sly = null; // An erasure that vouches for more than it lists.
    #otherPlay = null;

    // Takes note of an entry that does not match its hash.
    admit({ number, actor, member, events }, digest) {
      const isBlank = ([holder, field, before]) => holder[field] === before + BLANK;
      if (actor !== BLANK && !events.some(({ data }) => slots(data).some(isBlank))) throw new Fault("changed", number);
      this.blanked.set(number, digest.slice(0, 32));
      if (actor === BLANK) this.#nameless.set(number, member);
    }

    follow({ actor, nonce, play, hash, ...form }) {
      const { format, number, events } = form;
      const sound = format === 1 ? play === undefined && nonce === undefined : play !== undefined && /^[0-9a-f]{32}$/.test(nonce);
      if (format < this.#format || !sound) throw new Fault("malformed", number);
      this.#format = format;
      this.play = hex(sha256(utf8(this.play + Chain.canonical({ ...form, events: events.map(blanked) }))));
      if ((play ?? this.play) !== this.play) this.#otherPlay ??= new Fault("play", number);
      if (!isEvent(events[0], "WordsErased")) return;
      const { remains = {}, erased = [], member } = events[0].data;
      const isEarlier = (named) => /^[1-9]\d{0,14}$/.test(named) && Number(named) < number;
      if (remains?.constructor !== Object || !Object.keys(remains).every(isEarlier)) throw new Fault("malformed", number);
      const listed = new Set(Array.isArray(erased) ? erased : []);
      const isOwnedUpTo = (n) => listed.has(n) || !this.blanked.has(n) || (member && this.#nameless.get(n) === member);
      if (!Object.keys(remains).map(Number).every(isOwnedUpTo)) this.#sly ??= new Fault("malformed", number);
      for (const [named, digest] of Object.entries(remains)) this.#vouched.set(Number(named), [number, digest]);
    }

    end() {
      for (const [number, digest] of this.blanked) {
        if (this.#vouched.get(number)?.[1] !== digest) throw new Fault("blank", number);
        this.#vouched.delete(number);
      }
      for (const [erasure] of this.#vouched.values()) throw new Fault("unerased", erasure);
      if (this.#sly) throw this.#sly;
      if (this.#otherPlay) throw this.#otherPlay;
    }
  };
})();
