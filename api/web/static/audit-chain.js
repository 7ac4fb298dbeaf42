// Reading an export line by line: the entries' form, order and hashes, and the closing line.
// It follows domain/audit/export_format.py.
"use strict";

// `code` names a sentence of dice/dice_check.html.
class Fault {
  constructor(code, entry, values = {}) {
    Object.assign(this, { code, entry, ...values });
  }
}

function joined(pieces) {
  if (pieces.length === 1) return pieces[0];
  const bytes = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

const Chain = (() => {
  const FORMAT = 2;
  const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,6})?(Z|\+00:00)$/;
  const decoder = new TextDecoder("utf-8", { fatal: true });

  const whole = Number.isSafeInteger;
  const text = (value) => typeof value === "string";
  const object = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
  const listOf = (fits) => (value) => Array.isArray(value) && value.every(fits);

  function shaped(shape) {
    const fields = Object.entries(shape);
    return (value) =>
      object(value) && Object.keys(value).length === fields.length && fields.every(([name, fits]) => fits(value[name]));
  }

  const isClosing = shaped({ campaign: text, entries: whole, format: whole, hash: text });
  const areDraws = listOf(shaped({ key: whole, index: whole, salt: text, sides: whole, face: whole, pool: text }));
  const isEntry = shaped({
    format: (format) => format === 1 || format === FORMAT,
    number: whole,
    kind: text,
    time: (time) => text(time) && TIME.test(time),
    actor: text,
    member: (member) => member === null || text(member),
    forced: (forced) => typeof forced === "boolean",
    count: whole,
    events: listOf(shaped({ type: text, data: object })),
    follows: listOf(shaped({ entry: whole, how: text, mark: text })),
    draws: areDraws,
    key: whole,
    drawn: whole,
    previous: text,
    hash: text,
  });

  // JavaScript's own order is by UTF-16 units, which puts an emoji before U+E000 to U+FFFF.
  function byCodePoint(one, other) {
    let at = 0;
    while (at < one.length && one.charCodeAt(at) === other.charCodeAt(at)) at++;
    return (one.codePointAt(at) ?? -1) - (other.codePointAt(at) ?? -1);
  }

  function canonical(value) {
    if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
    if (!object(value)) return JSON.stringify(value);
    const keys = Object.keys(value).sort(byCodePoint);
    return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`).join()}}`;
  }

  // The server's lines are canonical, so their own bytes are hashed: that keeps 1.0 and 2⁶³, which
  // JavaScript cannot write back. Any other line is made canonical first, as `verify` makes it.
  function digest(line, form) {
    const again = canonical(form);
    const numberless = (json) => json.replace(/-?\d[\d.eE+-]*/g, "0");
    const written = again === line || numberless(again) === numberless(line) ? line : again;
    const field = `,"hash":${JSON.stringify(form.hash)}`;
    const at = written.lastIndexOf(field); // No field that sorts after it holds an object.
    return hex(sha256(utf8(written.slice(0, at) + written.slice(at + field.length))));
  }

  return class {
    static areDraws = areDraws;
    static canonical = canonical;
    blanks = new Blanks();
    entries = 0;
    hash = "0".repeat(64);
    #campaign = null;
    #closed = false;

    // Gives the line's entry, if it holds one. `ended` is whether a line feed came after it.
    read(bytes, ended) {
      const fault = (code) => new Fault(code, this.entries + 1);
      let line, form;
      try {
        line = decoder.decode(bytes).trim();
        if (!line) return null;
        form = JSON.parse(line);
      } catch {
        throw fault(ended ? "malformed" : "cut");
      }
      if (this.#closed) throw fault("closing");
      if (!object(form)) throw fault("malformed");
      if (form.format > FORMAT) throw fault("newer");
      if ("campaign" in form) {
        const agrees = form.campaign === this.#campaign && form.entries === this.entries && form.hash === this.hash;
        if (!(isClosing(form) && agrees)) throw fault("closing");
        this.blanks.end();
        this.#closed = true;
        return null;
      }
      const { play = "", nonce = "", ...inEveryFormat } = form;
      if (!(isEntry(inEveryFormat) && text(play) && text(nonce))) throw fault("malformed");
      if (form.number !== this.entries + 1) throw fault("order");
      let hash;
      try {
        hash = digest(line, form);
      } catch {
        throw fault("malformed"); // Nested more deeply than any event is.
      }
      if (hash !== form.hash) this.blanks.admit(form, hash);
      if (form.previous !== this.hash) throw fault("replaced");
      if (!form.count || form.count !== form.events.length) throw fault("malformed");
      if (form.number === 1) this.#campaign = form.events[0].data.id;
      this.blanks.follow(form);
      [this.entries, this.hash] = [form.number, form.hash];
      return form;
    }

    // For the entry just read: its hashes, and the entry up to which its own hash proves nothing.
    proof({ number, hash, play }) {
      const { blanked } = this.blanks;
      const unproved = blanked.has(number) || !play ? ([...blanked.keys()].at(-1) ?? 0) : 0;
      return { hash, play: this.blanks.play, unproved };
    }

    end() {
      if (!this.#closed) throw new Fault("cut", this.entries + 1);
    }
  };
})();
