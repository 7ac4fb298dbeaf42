// Keeps the odds in a form true to what is entered in it.
//
// They come with the page, for the form as it is given. Once it is touched they are this script's,
// which asks for them at the address in `data-odds`, after each edit and each live update.
"use strict";

(() => {
  const ASKED = ["character", "trait", "unskilled", "target", "weapon", "shots", "against", "move", "stat", "factors", "advantage"];
  const asking = new WeakMap();

  function addressOf(shown, body, own) {
    const address = new URL(shown.dataset.odds, location);
    const asked = [
      ...ASKED.map((name) => [name, body[name]]),
      ["opposed", body.opposed?.die],
      ["wild_card", body.opposed?.wild_card],
      ["modifier", own.reduce((sum, { value }) => sum + value, 0)],
    ];
    for (const [name, value] of asked) if (value !== undefined) address.searchParams.set(name, value);
    const has = (name) => address.searchParams.has(name);
    return has("damage") || (has("character") && (has("trait") || has("target") || has("move"))) ? address : null;
  }

  // As `modifier` of layout/pieces.html draws it.
  function chip({ value, reason = "" }) {
    const signed = Object.assign(document.createElement("b"), { dir: "ltr" });
    signed.append(`${value < 0 ? "−" : "+"}${Math.abs(value)}`);
    const said = Object.assign(document.createElement("bdi"), { textContent: direction.marked(reason) });
    const made = Object.assign(document.createElement("span"), { className: "modifier" });
    made.append(signed, " ", said);
    return made;
  }

  async function fetched(address, signal) {
    const response = address && (await fetch(address, { signal }).catch(() => null));
    return response?.ok ? response.text().catch(() => "") : "";
  }

  function withoutOdds(button) {
    const copy = button.cloneNode(true);
    copy.querySelector(".odds")?.remove();
    return copy;
  }

  async function update(shown) {
    asking.get(shown)?.abort();
    const request = new AbortController();
    asking.set(shown, request);
    const body = fields.bodyOf(shown.closest("form"));
    const own = (body.modifiers ?? []).filter(({ value }) => Number.isInteger(value) && value);
    const next = document.createElement("div");
    next.innerHTML = await fetched(addressOf(shown, body, own), request.signal); // Our own template.
    // With no answer it shows no odds, rather than those of something else. Its buttons stay.
    if (!next.firstElementChild) next.append(...[...shown.querySelectorAll("button")].map(withoutOdds));
    next.querySelector(".reckoning")?.append(...own.map(chip));
    if (request.signal.aborted || next.innerHTML.trim() === shown.innerHTML.trim()) return;
    shown.replaceChildren(...next.childNodes);
  }

  document.addEventListener("input", ({ target: { form, name } }) => {
    const shown = form?.querySelector("[data-odds]");
    if (!shown || name === "story") return;
    shown.toggleAttribute("data-keep", true);
    update(shown);
  });
  document.addEventListener("reset", ({ target: form }) => {
    const shown = form.querySelector("[data-odds]");
    asking.get(shown)?.abort();
    shown?.removeAttribute("data-keep");
  });
  // A touched form keeps its picks when the server's defaults move on.
  document.addEventListener("live:fetching", ({ detail: { afterwards } }) => {
    afterwards.push(() => document.querySelectorAll("form[data-touched] [data-odds]").forEach(update));
  });
})();
