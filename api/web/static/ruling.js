// The preview of a ruling. It follows new entries in place, and shows the progress of a long one.
// The server works on it only while this asks.
//
// A ruling on a recent entry is confirmed for the very moment of its preview, by `data-tag`. One
// on an old entry takes too long for that, and is held only to the falls that were shown.
//
// The form has `data-corrected` from an edit of its corrections until they are previewed.
"use strict";

(() => {
  const PATIENCE = 30000;
  const TRIES = 5; // While other entries keep getting in first.
  const formOf = () => document.querySelector("form.ruling");
  const decision = () => document.querySelector("#preview .decision");
  const corrects = (field) => !["reason", "keep_tracks"].includes(field.name);
  const entered = ({ expected, previewed, ...body }) => JSON.stringify(body);
  let edits = 0; // Of the corrections. A preview that was asked for before the latest is no use.
  let asked = false; // The GM has tapped Preview, and not yet got one.
  let following = null;

  function isBehind() {
    const form = formOf();
    if (!form || !decision()) return false;
    if (asked) return true;
    const { head, waits } = decision().dataset;
    if ("corrected" in form.dataset || waits !== undefined || document.hidden) return false;
    return decision().querySelector(".working") || Number(head) < Number(document.body.dataset.head);
  }

  const fetchPreview = (form) =>
    live.post(document.getElementById("preview").dataset.from, fields.bodyOf(form), { signal: AbortSignal.timeout(PATIENCE) });

  function show(form, html) {
    const twin = form.cloneNode(); // A field is known by its form too.
    twin.innerHTML = html; // One of our own templates, which escapes all text.
    const next = twin.querySelector(".decision");
    const news = asked || decision().querySelector(".working") ? 0 : next.dataset.head - decision().dataset.head;
    aim.steadying(news, () => {
      delete form.dataset.corrected;
      picks.keeping((held) => morph(decision(), next, held));
    });
    if (!asked) return;
    asked = false;
    notices.clear(form);
    decision().scrollIntoView({ block: "nearest" });
  }

  // Says whether the preview has come up to date. If not, the next entry or tap tries again.
  async function catchUp() {
    while (isBehind()) {
      const [form, before] = [formOf(), edits];
      const response = await fetchPreview(form);
      const answer = await response.text();
      if (edits !== before) continue;
      if (response.status >= 500) throw new Error(response.statusText);
      if (!response.ok) {
        asked = false;
        form.toggleAttribute("data-corrected", fields.within(form).filter(corrects).some(fields.edited));
        notices.refuse(form, JSON.parse(answer));
        return false;
      }
      show(form, answer);
    }
    return true;
  }

  // `aloud` is for a tap. A page that is offline already says so.
  function follow(aloud) {
    const slot = document.getElementById("preview");
    if (slot) slot.ariaBusy = "true";
    following ??= catchUp().finally(() => {
      following = null;
      if (slot) slot.ariaBusy = null;
    });
    return following.catch(() => aloud && notices.refuse(formOf(), { detail: notices.say("unreachable") }));
  }

  async function confirmShown(form) {
    const seen = decision().textContent;
    for (let tries = TRIES; await follow(true); tries--) {
      if (decision().textContent !== seen) return notices.toast(notices.say("previewChanged"));
      const request = forms.requestOf(form, document.getElementById("confirm"));
      request.body.previewed = Number(decision().dataset.head);
      if (tries) request.ifMatch = decision().dataset.tag;
      if ((await forms.send(form, request)) !== "overtaken") return;
      await live.refresh();
    }
  }

  addEventListener(
    "submit",
    async (event) => {
      const { target: form, submitter: button } = event;
      if (form !== formOf()) return;
      event.preventDefault();
      if (notices.lacks(form)) return;
      if (button?.id !== "confirm" || "corrected" in form.dataset) {
        asked = true;
        picks.touch(form);
        return follow(true);
      }
      // A ruling that got no answer may have been made, so only that very request is sent again.
      const unanswered = forms.unanswered(form);
      const again = unanswered && entered(unanswered.body) === entered(fields.bodyOf(form));
      if (!again || (await forms.send(form, unanswered)) === "overtaken") await confirmShown(form);
      live.refresh();
    },
    true,
  );

  document.addEventListener("input", ({ target: field }) => {
    if (field.form !== formOf() || !corrects(field)) return;
    edits += 1;
    field.form.dataset.corrected = "";
  });
  document.addEventListener("live:fetching", ({ detail }) => detail.afterwards.push(() => follow()));
  // The reason goes along to another ruling on the same entry.
  document.addEventListener("click", ({ target }) => {
    if (target.closest("#bench .rulings a")) window.name = JSON.stringify([location.pathname, formOf().elements.reason.value]);
  });
  if (window.name.startsWith(`["${location.pathname}",`)) formOf().elements.reason.value = JSON.parse(window.name)[1];
  window.name = "";
  follow();
})();
