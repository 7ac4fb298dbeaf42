// Sends each form to its action as JSON, and shows a refusal in the form's slot.
//
// A field's name is its path in the JSON: `stats.brutal`; `modifiers.#0.value` for a place in a
// list; `heroes[]` to add to a list. `traits.$name` takes its key from the field `_name`, and
// fields that start with _ are not sent. Empty fields are left out.
//   on a field:   data-type (faces, list, json, number); data-empty, the JSON to send if empty
//   on a form:    data-rolls adds a salt; data-changes sends only what was edited; data-go is the
//                 page to open next, with {a.path} filled from the answer; data-method;
//                 data-if-match
//   on a button:  its own name and value; formaction; data-go; data-confirm; data-after-preview,
//                 which previews instead if the form has been edited since it last did
// An answer in HTML is shown in the slot. A form with a file sends that file as the body.
"use strict";

(() => {
  const DOUBLE_TAP = { ms: 500, pixels: 16 };
  const PATIENCE = 120000;
  const unanswered = new WeakMap();
  const unseen = new WeakSet(); // Forms edited since their last preview.
  const words = document.body.dataset;

  // randomUUID is missing on plain HTTP, which is how a phone reaches a laptop.
  const random = () =>
    Array.from(crypto.getRandomValues(new Uint32Array(3)), (n) => n.toString(36)).join("");
  const numberOr = (text) => (/^[-+]?\d+$/.test(text) ? Number(text) : text);
  const READERS = {
    faces: (text) => text.split(/[\s,+]+/).filter(Boolean).map(numberOr),
    list: (text) => text.split(/[,;\n]/).map((item) => item.trim()).filter(Boolean),
    json: JSON.parse,
    number: numberOr,
  };

  function edited(field) {
    if (field.type === "checkbox" || field.type === "radio") return field.checked !== field.defaultChecked;
    if (field.options) return [...field.options].some((o) => o.selected !== o.defaultSelected);
    return field.type === "hidden" || field.type === "submit" || field.value !== field.defaultValue;
  }

  function valueOf(field) {
    if (field.type === "checkbox" && !field.hasAttribute("value")) return field.checked;
    const chosen = field.checked || (field.type !== "checkbox" && field.type !== "radio");
    const text = chosen ? field.value.trim() : "";
    if (!text) return field.dataset.empty ? JSON.parse(field.dataset.empty) : undefined;
    const read = READERS[field.dataset.type ?? field.type];
    return read ? read(text) : text;
  }

  function put(body, form, name, value) {
    const keyFrom = (step) => form.elements.namedItem(`_${step.slice(1)}`).value.trim();
    const steps = name.replace(/\[\]$/, ".#").split(".");
    if (steps.some((step) => step[0] === "$" && !keyFrom(step))) return;
    let holder = body;
    steps.forEach((step, place) => {
      const key =
        step[0] === "$" ? keyFrom(step) : step[0] === "#" ? step.slice(1) || holder.length : step;
      const next = steps[place + 1];
      if (next === undefined) holder[key] = value;
      else holder = holder[key] ??= next[0] === "#" ? [] : Object.create(null);
    });
  }

  function bodyOf(form, button) {
    const body = Object.create(null);
    for (const field of form.elements) {
      const sent = field.name && field.name[0] !== "_" && !field.matches(":disabled");
      if (!sent || (field.type === "submit" && field !== button)) continue;
      if ("changes" in form.dataset && !edited(field)) continue;
      const value = valueOf(field);
      if (value !== undefined) put(body, form, field.name, value);
    }
    return body;
  }

  const withoutGaps = (_, value) => (Array.isArray(value) ? value.filter(() => true) : value);

  // A request that got no answer is repeated to the letter, so the server acts on it only once.
  function requestOf(form, button, forced) {
    const file = form.querySelector("input[type=file]")?.files[0];
    const address = button?.getAttribute("formaction") ?? form.getAttribute("action");
    const body = Object.assign(bodyOf(form, button), forced ? { force: true } : {});
    const asked = JSON.stringify([address, body, file?.name, file?.lastModified]);
    if (unanswered.get(form)?.asked !== asked) {
      if ("rolls" in form.dataset) body.salt = random();
      const headers = {
        "Content-Type": file ? "application/octet-stream" : "application/json",
        "Idempotency-Key": random(),
        "X-Wardiary-Page": "1",
      };
      if (form.dataset.ifMatch) headers["If-Match"] = form.dataset.ifMatch;
      const method = button?.dataset.method ?? form.dataset.method ?? "POST";
      const content = file ?? JSON.stringify(body, withoutGaps);
      unanswered.set(form, { asked, address, options: { method, headers, body: content } });
    }
    return unanswered.get(form);
  }

  function refuse(slot, text, force) {
    const line = Object.assign(document.createElement("p"), { className: "refusal", role: "alert" });
    line.append(text);
    if (force) {
      const button = Object.assign(document.createElement("button"), { type: "button" });
      button.append(words.force);
      button.addEventListener("click", force);
      line.append(" ", button);
    }
    slot.replaceChildren(line);
    slot.scrollIntoView({ block: "nearest" });
  }

  async function settle(form, button, response, slot) {
    if (response.headers.get("content-type")?.startsWith("text/html")) {
      slot.innerHTML = await response.text(); // One of our own templates, which escapes all text.
      slot.scrollIntoView({ block: "nearest" });
      if (!response.ok) return;
      form.dataset.touched = "";
      return live.refresh();
    }
    const answer = response.status === 204 ? {} : await response.json();
    if (!response.ok) {
      const forceable = answer.forceable && "gm" in words;
      const force = () => {
        button?.focus({ preventScroll: true }); // The refusal is about to go, with its button.
        send(form, button, true);
      };
      refuse(slot, answer.detail, forceable && force);
      if (response.status === 412) await live.refresh();
      return;
    }
    const go = button?.dataset.go ?? form.dataset.go;
    if (go) {
      const fill = (_, path) => encodeURIComponent(path.split(".").reduce((at, key) => at[key], answer));
      location.assign(go === "{page}" ? answer.page : go.replace(/\{([\w.]+)\}/g, fill));
      return new Promise((done) => addEventListener("pageshow", done, { once: true }));
    }
    slot.replaceChildren();
    HTMLFormElement.prototype.reset.call(form);
    delete form.dataset.touched;
    for (const fold of [...form.querySelectorAll("details[open]")].reverse()) {
      if (fold.contains(document.activeElement)) fold.firstElementChild.focus({ preventScroll: true });
      fold.open = false;
    }
    await live.refresh();
  }

  async function send(form, button, forced = false) {
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    const slot = form.querySelector(".slot") ?? form.appendChild(document.createElement("div"));
    try {
      const { address, options } = requestOf(form, button, forced);
      const response = await fetch(address, { ...options, signal: AbortSignal.timeout(PATIENCE) });
      if (response.status < 500) unanswered.delete(form);
      await settle(form, button, response, slot);
    } catch {
      refuse(slot, words.unreachable);
    } finally {
      form.ariaBusy = null;
    }
  }

  document.addEventListener("submit", (event) => {
    const { target: form, submitter: button } = event;
    if (form.getAttribute("method") !== "post") return;
    event.preventDefault();
    const preview = form.querySelector("button[formaction]");
    if (button === preview) unseen.delete(form);
    if (preview && button?.hasAttribute("data-after-preview") && unseen.delete(form)) {
      send(form, preview);
    } else if (!button?.dataset.confirm || confirm(button.dataset.confirm)) send(form, button);
  });

  document.addEventListener("input", ({ target }) => {
    if (!target.form) return;
    target.form.dataset.touched = "";
    if (target.name !== "reason") unseen.add(target.form);
    // What was said of the last file, and any button that came with it, is not about this one.
    if (target.type === "file") target.form.querySelector(".slot")?.replaceChildren();
  });

  // By the second tap the page may have changed, and put another button under the finger.
  let last = null;
  document.addEventListener("click", (event) => {
    if (!event.detail || event.target.closest("button")?.type !== "submit") return;
    const again =
      last &&
      event.timeStamp - last.timeStamp < DOUBLE_TAP.ms &&
      Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < DOUBLE_TAP.pixels;
    if (again) event.preventDefault();
    else last = event;
  });
})();
