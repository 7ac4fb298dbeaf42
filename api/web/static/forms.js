// Sends each form to its action as JSON, and shows what comes back.
//
//   on a form:    data-rolls adds a salt, or real dice; data-go is the page to open next, with
//                 {a.path} filled from the answer; data-method; data-if-match; data-edits, for one that overwrites:
//                 the page is brought up to date first, and the command is for that moment only
//   on a button:  its own name and value; formaction; data-go; data-method; data-confirm;
//                 data-preview, if its answer is one; data-adds, see below; data-hits, to send it for each
//   on an option: data-confirm, which is asked while it is the one picked
// An answer in HTML is shown in the slot. A form with a file sends that file as the body, and its
// other fields in the address, as a form whose own method is DELETE does.
"use strict";

const forms = (() => {
  const PATIENCE = 120000;
  const TRIES = 5; // Of an edit, while other entries keep getting in first.
  const unanswered = new WeakMap();
  const outdated = new WeakSet(); // Forms edited since their preview was asked for.
  const { say, refuse, slotOf } = notices;

  // randomUUID is missing on plain HTTP, which is how a phone reaches a laptop.
  const random = () =>
    Array.from(crypto.getRandomValues(new Uint32Array(3)), (n) => n.toString(36)).join("");

  const requestOf = (form, button) => ({
    button,
    address: button?.getAttribute("formaction") ?? form.getAttribute("action"),
    method: button?.dataset.method ?? form.dataset.method ?? "POST",
    body: fields.bodyOf(form, button),
    file: form.querySelector("input[type=file]")?.files[0],
  });

  // A request that got no answer is repeated to the letter, so the server acts on it only once.
  async function post(form, request) {
    const { address, method, body, file } = request;
    const asked = JSON.stringify([address, body, file?.name, file?.lastModified]);
    if (unanswered.get(form)?.asked !== asked) {
      const headers = {
        "Content-Type": file ? "application/octet-stream" : "application/json",
        "Idempotency-Key": random(),
        "X-Wardiary-Page": "1",
      };
      const person = form.dataset.touched ?? document.body.dataset.as;
      if (person) headers["X-Wardiary-As"] = person;
      const tag = request.ifMatch ?? form.dataset.ifMatch;
      if (tag) headers["If-Match"] = tag;
      const content = file ?? JSON.stringify("rolls" in form.dataset ? { ...body, salt: random() } : body);
      unanswered.set(form, { asked, request, options: { method, headers, body: content } });
    }
    const { options } = unanswered.get(form);
    const target = new URL(address, location);
    for (const [name, value] of file || form.dataset.method === "DELETE" ? Object.entries(body) : []) target.searchParams.set(name, value);
    const asksLanguage = new URLSearchParams(location.search).get("lang");
    if (asksLanguage) target.searchParams.set("lang", asksLanguage);
    const response = await fetch(target.pathname + target.search, { ...options, signal: AbortSignal.timeout(PATIENCE) });
    if (response.status < 500) unanswered.delete(form);
    return response;
  }

  // Gives no response where the form has something to ask first.
  async function edit(form, button) {
    const pending = unanswered.get(form)?.request;
    let response = pending?.button === button ? await post(form, pending) : null;
    picks.touch(form);
    for (let tries = 0; tries < TRIES && (!response || response.status === 412); tries++) {
      await live.refresh();
      if (!ready(form)) return null;
      if (button?.isConnected === false) return refuse(form, { detail: say("done") });
      response = await post(form, requestOf(form, button));
    }
    return response;
  }

  function ready(form) {
    if (picks.review(form)) return true;
    slotOf(form).scrollIntoView({ block: "nearest" });
    return false;
  }

  async function showFragment(form, button, response, slot) {
    const html = await response.text();
    const previews = button?.hasAttribute("data-preview");
    if (!previews) picks.reset(form);
    else if (outdated.has(form)) return settle(form, ...(await preview(form, button)), slot);
    notices.clear(form);
    slot.innerHTML = html; // One of our own templates, which escapes all text.
    slot.scrollIntoView({ block: "nearest" });
    picks.touch(form);
    if (!previews) await live.refresh(); // A preview changes nothing, and its buttons must work at once.
  }

  async function preview(form, button) {
    outdated.delete(form);
    const request = requestOf(form, button);
    return [request, await post(form, request)];
  }

  async function settle(form, request, response, slot) {
    const { button } = request;
    if (response.headers.get("content-type")?.startsWith("text/html")) {
      return showFragment(form, button, response, slot);
    }
    const answer = response.status === 204 ? {} : await response.json();
    if (!response.ok) {
      const force = () => {
        button?.focus({ preventScroll: true }); // The refusal is about to go, with its button.
        send(form, { ...request, body: { ...request.body, force: true } });
      };
      if (form.querySelector("[data-preview]")) slot.replaceChildren();
      refuse(form, answer, answer.forceable && "gm" in document.body.dataset ? [[say("force"), force]] : []);
      const another = answer.type?.endsWith(":other-sign-in");
      if (response.status === 412 || another) await live.refresh();
      if (another && "touched" in form.dataset) form.dataset.touched = document.body.dataset.as;
      return;
    }
    const { own } = document.body.dataset; // What one has just done is no news.
    if (own && answer.hash && answer.number) await live.post(own, { entry: answer.number, own: true }).catch(() => {});
    const go = button?.dataset.go ?? form.dataset.go;
    if (go) {
      const fill = (_, path) => encodeURIComponent(path.split(".").reduce((at, key) => at[key], answer));
      location.assign(go === "{page}" ? answer.page : go.replace(/\{([\w.]+)\}/g, fill));
      return new Promise((done) => addEventListener("pageshow", done, { once: true }));
    }
    for (const each of new Set([form, button?.closest("form") ?? form])) picks.reset(each); // A button may stand in another.
    for (const fold of form.querySelectorAll("details")) fold.open = false;
    dialogs.closeAll();
    document.dispatchEvent(new Event("forms:sent"));
    await live.refresh();
    if (answer.summary) aim.showResult(answer);
  }

  // The faces of a request that got no answer are not asked for again.
  async function withRealDice(form, request) {
    const { dice: earlier, ...pending } = unanswered.get(form)?.request.body ?? {};
    const again = unanswered.has(form) && JSON.stringify(pending) === JSON.stringify(request.body);
    const { dice, refusal } = again ? { dice: earlier ?? {} } : await pad.throwing(request);
    if (Object.keys(dice ?? {}).length) Object.assign(request, { real: false, body: { ...request.body, dice } }); // For a forced repeat too.
    return refusal ?? (dice && post(form, request));
  }

  // Gives the last answer. A refusal, or a pad that is closed, leaves the rest of the hits to roll.
  // A hit is passed over if those before it have left nothing of its target.
  async function forEachHit(form, request) {
    const sent = (each) => (each.real ? withRealDice(form, each) : post(form, each));
    if (!request.button?.dataset.hits) return sent(request);
    let response;
    for (const hit of JSON.parse(request.button.dataset.hits)) {
      const next = await sent({ ...request, body: { ...request.body, hit } });
      if (response && next?.status === 409 && (await next.clone().json()).type.endsWith(":target-gone")) continue;
      response = next;
      if (!response?.ok) break;
    }
    return response;
  }

  // A request with an `ifMatch` of its own is told if an entry got in first.
  async function send(form, request) {
    if (form.ariaBusy || !ready(form)) return;
    form.ariaBusy = "true";
    notices.toast("");
    outdated.delete(form);
    const slot = slotOf(form); // A preview's goes with the next entry, and must take it along.
    try {
      const response = await ("edits" in form.dataset ? edit(form, request.button) : forEachHit(form, request));
      if (request.ifMatch && response.status === 412) return "overtaken";
      if (response) await settle(form, request, response, slot);
    } catch {
      refuse(form, { detail: say("unreachable") });
    } finally {
      form.ariaBusy = null;
    }
  }

  document.addEventListener("submit", (event) => {
    const { target: form, submitter: button } = event;
    if (form.getAttribute("method") !== "post" || event.defaultPrevented) return;
    event.preventDefault();
    const question = button?.dataset.confirm || form.querySelector("option[data-confirm]:checked")?.dataset.confirm;
    if (notices.lacks(form) || (question && !confirm(direction.forDialog(question)))) return;
    send(form, { ...requestOf(form, button), real: "rolls" in form.dataset && pad.isOn() });
  });

  // A file's preview offers to add a rank, medal or track that the campaign lacks, and is then asked for again.
  document.addEventListener("click", async ({ target }) => {
    const [offer, form] = [target.closest("button[data-adds]"), target.closest("form")];
    const place = offer?.parentElement.querySelector("select");
    if (!offer || (place && !place.value)) return place?.focus();
    const body = offer.dataset.body ? JSON.parse(offer.dataset.body) : { name: offer.value, ...(place && { after: JSON.parse(place.value) }) };
    const response = await live.post(offer.dataset.adds, body).catch(() => null);
    if (!response?.ok) return notices.toast((await response?.json())?.detail ?? say("unreachable"));
    for (const box of form.querySelectorAll("[data-at-fault]")) box.checked = false;
    send(form, requestOf(form, form.querySelector("[data-preview]")));
  });

  // A preview, or an offer to force, is about the form as it was sent.
  document.addEventListener("input", ({ target: field }) => {
    const { form } = field;
    if (!form) return;
    if ("edits" in form.dataset) unanswered.delete(form);
    if (!field.closest(".slot") && form.querySelector("[data-preview]")) {
      outdated.add(form);
      slotOf(form).querySelector(":scope > :not(.doubts)")?.remove();
    }
    form.querySelector(".refusal[data-local] > button")?.remove();
  });

  return { requestOf, send, unanswered: (form) => unanswered.get(form)?.request };
})();
