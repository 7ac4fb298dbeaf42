// What someone has entered in a form outlasts a live update. Where the update has taken a pick
// away, or changed what they are changing, the form says so and waits.
//
// Once a form is touched, all that it shows counts as picked, defaults too. In a form that sends
// only changes, the fields that were left alone go on following the server.
//   on a hidden field: data-seen, the label of a value that the form would overwrite; data-when,
//                      the JSON of what other fields must hold for that to matter, or true for any edit
"use strict";

const picks = (() => {
  const { shown, given, edited, show, ticks, label, wording } = fields;
  const { say } = notices;
  const clashing = new WeakSet(); // Fields that someone else has changed too.
  const firstSeen = new WeakMap(); // From a `data-seen` field to its value when the form was begun.

  const begun = (form) => form?.hasAttribute("data-touched");
  const sendsChanges = (form) => form?.hasAttribute("data-changes");
  const picked = (field) => edited(field) || (begun(field.form) && !sendsChanges(field.form));
  const touched = () => [...document.querySelectorAll("form[data-touched]")];

  // Everything that has a begun form or a pick in it.
  function held() {
    const found = new Set();
    const filled = touched().flatMap(fields.within).filter((field) => picked(field) && shown(field));
    for (let node of [...touched(), ...filled]) {
      for (; node && !found.has(node); node = node.parentElement) found.add(node);
    }
    return found;
  }

  function restore(field, was) {
    if (!was.picked) return show(field, given(field));
    const { options } = field;
    if (options && ![...options].some((option) => option.value === was.shown)) {
      const gone = Object.assign(new Option(was.text, was.shown), { disabled: true });
      gone.dataset.gone = "";
      field.prepend(gone);
    }
    show(field, was.shown);
    if (sendsChanges(field.form) && ![was.given, was.shown].includes(given(field))) clashing.add(field);
  }

  function keeping(update) {
    const before = new Map(
      fields.within(document).map((field) => {
        const was = { picked: picked(field), shown: shown(field), given: given(field) };
        return [field, { ...was, text: was.picked && wording(field, was.shown) }];
      }),
    );
    for (const field of document.querySelectorAll("form[data-touched] [data-seen]")) {
      if (!firstSeen.has(field)) firstSeen.set(field, field.value);
    }
    update(held());
    for (const field of fields.within(document)) {
      if (before.has(field)) restore(field, before.get(field));
      else if (field.name.endsWith("[]") && ticks(field) && picked(field)) show(field, false); // Nobody ticked it.
    }
    for (const gone of document.querySelectorAll("[data-gone]:not(form *)")) pare(gone);
    touched().forEach(review);
  }

  // Of what the page has no more, only a form with something in it stays, in sight and with its row.
  function pare(gone) {
    const worthKeeping = (form) =>
      form.ariaBusy || fields.within(form).some(edited) || form.querySelector("[readonly]");
    const forms = touched().filter((form) => gone.contains(form) && worthKeeping(form) && !form.closest("dialog:not([open])"));
    const rows = forms.map((form) => (gone.contains(form.closest("li")) ? form.closest("li") : form));
    const leadsToOne = (node) => forms.some((form) => node.contains(form));
    if (!forms.length) return gone.remove();
    for (const node of gone.querySelectorAll(":not(form *)")) {
      const inRow = rows.some((row) => row.contains(node)) && !node.matches("form, .button");
      if (!leadsToOne(node) && !inRow && !node.closest("summary, dialog > header")) node.remove();
    }
    for (const fold of [gone, ...gone.querySelectorAll("details")]) if (leadsToOne(fold)) fold.open = true;
  }

  // How the form's mission has ended, if it has.
  function ended(form) {
    const endings = Object.entries(JSON.parse(document.querySelector("[data-endings]")?.dataset.endings ?? "{}"));
    const [, how] = endings.find(([address]) => form.getAttribute("action").startsWith(address)) ?? [];
    return how && say("ended", { how });
  }

  function doubtsOf(form) {
    const answer = (name, action) => [say(name), () => (action(), review(form))];
    const again = () => (reset(form), live.refresh());
    if (form.closest("[data-gone]")) {
      // Its command names what it is about, and may still stand. An edit would be of an old sheet.
      const passes = !("edits" in form.dataset) && !ended(form);
      return [{ text: ended(form) ?? say(passes ? "movedOn" : "subjectGone"), answers: [answer("discard", again)], passes }];
    }
    const doubts = [];
    for (const field of fields.within(form)) {
      const values = { field: label(field), mine: wording(field, shown(field)), theirs: wording(field, given(field)) };
      const gone = field.closest("[data-gone]");
      if (gone) {
        const text = say("gone", { mine: ticks(field) ? values.mine : values.field });
        if (shown(field) && fields.counts(field)) doubts.push({ field, text, answers: [answer("leaveOut", () => gone.remove())] });
      } else if (field.selectedOptions?.[0]?.hasAttribute("data-gone")) {
        doubts.push({ field, text: say("pickAgain", values), answers: [] });
      } else if (clashing.has(field) && edited(field)) {
        const answers = [
          answer("keepMine", () => clashing.delete(field)),
          answer("takeTheirs", () => (clashing.delete(field), show(field, given(field)))),
        ];
        doubts.push({ field, text: say("clash", values), answers });
      }
    }
    for (const field of form.querySelectorAll("[data-seen]")) {
      const matters = Object.entries(JSON.parse(field.dataset.when ?? "{}")).every(
        ([name, value]) => {
          const other = form.elements.namedItem(name);
          return value === true ? edited(other) : other.value === value;
        },
      );
      const [was, now] = [firstSeen.get(field) ?? field.value, field.value];
      if (!matters || was === now) continue;
      const answers = [answer("keepMine", () => firstSeen.delete(field)), answer("discard", again)];
      doubts.push({ text: say("changed", { field: field.dataset.seen, was: was || "—", now: now || "—" }), answers });
    }
    return doubts;
  }

  // Shows the form's doubts, and says whether it can be sent all the same.
  function review(form) {
    const doubts = doubtsOf(form);
    notices.ask(form, doubts);
    const passes = doubts.every((doubt) => doubt.passes);
    form.toggleAttribute("data-void", !passes && Boolean(form.closest("[data-gone]")));
    return passes;
  }

  function reset(form) {
    for (const gone of form.querySelectorAll("[data-gone]")) gone.remove();
    HTMLFormElement.prototype.reset.call(form);
    for (const field of form.elements) {
      clashing.delete(field);
      firstSeen.delete(field);
    }
    delete form.dataset.touched;
    delete form.dataset.corrected;
    notices.clear(form);
    notices.slotOf(form).replaceChildren();
  }

  // It is then the form of whoever was signed in at the time.
  function touch(form) {
    if (form) form.dataset.touched ??= document.body.dataset.as ?? "";
  }

  document.addEventListener("input", ({ target: { form } }) => {
    touch(form);
    if (form?.querySelector(".doubts, [data-seen]")) review(form);
  });
  // Opening a list and leaving it as it is, is a pick too.
  document.addEventListener("pointerdown", ({ target }) => touch(target.closest("select")?.form));

  return { held, keeping, review, reset, touch };
})();
