// What the scripts have to say: a refusal beside the field that it is about, a question under a
// form, or a passing word at the top of the screen.
"use strict";

const notices = (() => {
  const LINGER = 5000;
  const WORDS = JSON.parse(document.body.dataset.words);

  const say = (name, values = {}) => WORDS[name].replace(/\{(\w+)\}/g, (_, gap) => direction.marked(`${values[gap]}`));
  const element = (tag, properties, ...content) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...content);
    return made;
  };

  function slotOf(form) {
    const slot = form.querySelector(".slot") ?? form.appendChild(element("div", { className: "slot" }));
    if (!slot.hasAttribute("data-keep")) slot.setAttribute("data-local", "");
    return slot;
  }

  // `answers` are pairs of a button's text and what it does.
  function line(content, answers = []) {
    const buttons = answers.flatMap(([text, onclick]) => [" ", element("button", { type: "button", onclick }, text)]);
    return element("p", { className: "refusal", role: "alert" }, ...content, ...buttons);
  }

  // It lies over the header, where it covers nothing that is being played.
  function toast(text, className = "") {
    document.getElementById("toast")?.remove();
    if (!text) return;
    const shown = dialogs.top().appendChild(element("p", { id: "toast", role: "alert", className }, text));
    shown.setAttribute("data-local", "");
    setTimeout(() => shown.remove(), LINGER);
  }

  function clear(form) {
    for (const old of form.querySelectorAll(".refusal[data-local]")) old.remove();
    for (const field of form.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
  }

  function point(field) {
    field.ariaInvalid = "true";
    for (let fold = field.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    if (field.closest("dialog")) dialogs.show(field.closest("dialog"));
  }

  // The sentence names fields in backticks. One that names none is headed by its field's label.
  // Gives the field at fault, which failing any other is the first that it names, and the line.
  function worded(form, { detail, path, field }, answers) {
    const name = (each) => element("b", {}, element("bdi", {}, direction.marked(fields.label(each))));
    let first = null;
    const parts = detail.split(/(`[^`]+`)/).map((part, place) => {
      const named = place % 2 && part.replace(/[`\u2068\u2069]/g, "");
      const found = named && (named === path ? field : fields.at(form, named));
      first ||= found;
      return found ? name(found) : part;
    });
    return [field || first, line(field && !first ? [name(field), ": ", ...parts] : parts, answers)];
  }

  function tell(form, slip, answers) {
    const [field, said] = worded(form, slip, answers);
    const row = field && (field.closest(".fields, .small-fields, .offers, .option, .picks, .dealt-to") ?? field.closest("label"));
    said.setAttribute("data-local", "");
    if (field) point(field);
    if (row && row !== form) row.after(said);
    else slotOf(form).append(said);
    if (dialogs.top().closest("form") && !dialogs.top().contains(said)) dialogs.top().close(); // The options would hide it.
    return [field, said];
  }

  function reveal([field, said]) {
    if (field) field.focus({ preventScroll: true });
    for (const each of [field, said].filter(Boolean)) each.scrollIntoView({ block: "nearest" });
    said.dataset.since = Date.now();
  }

  // `problem` is the server's document, or anything with a `detail`. A form within `data-toasts`
  // has no room for it.
  function refuse(form, problem, answers) {
    if (!form.isConnected || form.closest("[data-toasts]")) return toast(problem.detail);
    clear(form);
    const told = (problem.errors ?? [problem]).map(({ field: path, typed, detail, culprit }) => {
      const field = culprit || (path && fields.at(form, path)) || (typed && fields.holding(form, typed));
      return tell(form, { detail, path: culprit ? "it" : path, field }, answers);
    });
    reveal(told[0]);
  }

  // A refusal that an update takes away with its form may not have been read yet.
  function outlasting(update) {
    const fresh = [...document.querySelectorAll(".refusal[data-since]")].filter(
      (said) => Date.now() - said.dataset.since < LINGER,
    );
    update();
    for (const said of fresh) if (!said.isConnected) toast(said.textContent);
  }

  // Each of `doubts` is { text, answers, field? }. Those that are shown already stay as they are.
  function ask(form, doubts) {
    const old = form.querySelector(".doubts");
    const asked = element("div", { className: "doubts" }, ...doubts.map((d) => line([d.text], d.answers)));
    if ((old?.textContent ?? "") === asked.textContent) return;
    old?.remove();
    clear(form);
    for (const { field } of doubts) if (field) field.ariaInvalid = "true";
    if (doubts.length) slotOf(form).prepend(asked);
  }

  // The browser's own bubble is in the browser's language, and fails in a closed fold.
  document.addEventListener(
    "invalid",
    (event) => {
      event.preventDefault();
      const { target: field } = event;
      const { form, validity, min, max } = field;
      if (field !== fields.within(form).find((each) => !each.validity.valid)) return;
      const fault = ["valueMissing", "patternMismatch", "rangeUnderflow", "rangeOverflow"].find((each) => validity[each]);
      const chosen = field.options || fields.ticks(field);
      const detail = say(chosen ? "unchosen" : (fault ?? "badInput"), { field: "it", min, max });
      refuse(form, { detail, culprit: field });
    },
    true,
  );

  function lacks(form) {
    const field = fields.lacking(form);
    if (field) refuse(form, { detail: say("valueMissing", { field: "it" }), culprit: field });
    return field;
  }

  return { lacks, say, slotOf, toast, clear, refuse, outlasting, ask };
})();
