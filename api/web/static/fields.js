// What a form's fields hold, and the JSON that they make.
//
// A field's name is its path in the JSON: `stats.brutal`; `modifiers.#0.value` for a place in a
// list, which a word may name too; `heroes[]` to add to a list and `edges[-]` to take from it, by place if the value is a
// number. `traits.$name` takes its key from the field `_name`, and fields that start with _ are not
// sent. Empty fields are left out.
//   on a field:   data-type (faces, list, lines, json, number); data-empty, the JSON to send if empty
//                 data-all-or-none, if it must be filled in once another such field is
//                 data-unless, the name of a list: it is neither shown nor sent while that has its value
//   on a button:  data-sends, JSON that is added to what the fields make
//   on a part:    data-if-ticked sends its fields only while its first one is ticked
//   on a form:    data-changes sends only what was edited; data-under is the start of every path
//   data-whole, on a hidden field of such a form: the API takes that list or object whole, so it
//                 is sent with all that lies under its name, if any of that was edited
"use strict";

const fields = (() => {
  const numberOr = (text) => (/^[-+]?\d+$/.test(text) ? Number(text) : text);
  const items = (text, between) => text.split(between).map((item) => item.trim()).filter(Boolean);
  const READERS = {
    faces: (text) => text.split(/[\s,+]+/).filter(Boolean).map(numberOr),
    list: (text) => items(text, /[,;\n]/),
    lines: (text) => items(text, "\n"), // A name can have a comma in it.
    json: JSON.parse,
    number: numberOr,
  };
  const VISIBLE = "input:not([type=hidden], [readonly]), select, textarea";

  const within = (root) => [...root.querySelectorAll(VISIBLE)];
  const ticks = (field) => field.type === "checkbox" || field.type === "radio";
  const shown = (field) => (ticks(field) ? field.checked : field.value);
  const edited = (field) => field.matches(VISIBLE) && shown(field) !== given(field);

  // What the server last put in it.
  function given(field) {
    if (!field.options) return ticks(field) ? field.defaultChecked : field.defaultValue;
    const offered = [...field.options].filter((option) => !("gone" in option.dataset));
    return (offered.find((option) => option.defaultSelected) ?? offered[0])?.value ?? "";
  }

  function show(field, value) {
    if (shown(field) !== value) field[ticks(field) ? "checked" : "value"] = value;
  }

  const textOf = (node) => node?.textContent.replace(/\s+/g, " ").trim();
  const ownLabel = (field) => textOf(field.closest("label")?.querySelector("span")) ?? field.name;

  // One of several boxes goes by the name of them all.
  function label(field) {
    const grouped = field.type === "radio" || (ticks(field) && field.name.endsWith("[]"));
    return (grouped && textOf(field.closest("fieldset")?.querySelector("legend"))) || ownLabel(field);
  }

  // A value of the field, as its reader knows it.
  function wording(field, value) {
    if (ticks(field)) return ownLabel(field);
    const option = [...(field.options ?? [])].find((each) => each.value === value);
    return textOf(option) || value || "—";
  }

  function valueOf(field) {
    if (field.type === "checkbox" && !field.hasAttribute("value")) return field.checked;
    const text = field.checked || !ticks(field) ? field.value.trim() : "";
    if (!text) return field.dataset.empty ? JSON.parse(field.dataset.empty) : undefined;
    const read = READERS[field.dataset.type ?? field.type];
    return read ? read(text) : text;
  }

  const stepsOf = ({ form, name }) => [form?.dataset.under ?? [], name.replace(/\[(-?)\]$/, ".#$1").split(".")].flat();
  const keyOf = (field, step) =>
    step[0] === "$" ? field.form.elements.namedItem(`_${step.slice(1)}`).value.trim() : step;

  function put(body, field, value) {
    const steps = stepsOf(field);
    if (steps.some((step) => !keyOf(field, step))) return;
    let holder = body;
    steps.forEach((step, place) => {
      const key = step[0] === "#" ? step.slice(1) || holder.length : keyOf(field, step);
      const next = steps[place + 1];
      if (step === "#-") delete holder[typeof value === "number" ? value : holder.indexOf(value)];
      else if (next === undefined) holder[key] = value;
      else holder = holder[key] ??= next[0] === "#" ? [] : Object.create(null);
    });
  }

  function changed(named, button) {
    const root = (field) => stepsOf(field)[0];
    const whole = new Set(named.filter((field) => "whole" in field.dataset).map(root));
    const altered = new Set(named.filter((field) => edited(field) || field === button).map(root));
    return named.filter((field) =>
      whole.has(root(field)) ? altered.has(root(field)) : edited(field) || !field.matches(VISIBLE),
    );
  }

  const taken = ({ form, dataset, value }) => Boolean(dataset.unless) && form.elements[dataset.unless].value === value;
  const counts = (field) => !field.matches(":disabled") && !taken(field) && (field.closest("[data-if-ticked]")?.querySelector("input").checked ?? true);

  function lacking(form) {
    const together = [...form.querySelectorAll("[data-all-or-none]")].filter(counts);
    return together.some(valueOf) && together.find((field) => !valueOf(field));
  }

  // Its lists have gaps where a row was left empty.
  function gather(form, button) {
    const body = Object.create(null);
    const named = [...form.elements].filter(
      (field) => /^[^_]/.test(field.name) && counts(field) && (field.type !== "submit" || field === button),
    );
    for (const field of "changes" in form.dataset ? changed(named, button) : named) {
      const value = valueOf(field);
      if (value !== undefined) put(body, field, value);
    }
    return Object.assign(body, JSON.parse(button?.dataset.sends ?? "{}"));
  }

  const bodyOf = (form, button) =>
    JSON.parse(JSON.stringify(gather(form, button), (_, value) => (Array.isArray(value) ? Object.values(value) : value)));

  // As a refusal names it: `modifiers[0].value`.
  function pathOf(field, body) {
    let [path, holder] = ["", body];
    for (const step of stepsOf(field)) {
      if (step === "#") break;
      const key = step[0] === "#" ? step.slice(1) : keyOf(field, step);
      if (step[0] !== "#") path += `.${key}`;
      else path += holder?.[key] === undefined ? "[]" : `[${Object.keys(holder).indexOf(key)}]`;
      holder = holder?.[key];
    }
    return path.slice(1);
  }

  // Of two fields with one name, the last that is filled in was sent.
  const likeliest = (found) => found.findLast((field) => shown(field)) ?? found[0];

  function at(form, path) {
    const body = gather(form);
    const under = (inner, outer) => outer && inner.startsWith(outer) && /^([.[]|$)/.test(inner.slice(outer.length));
    const paths = within(form).map((field) => [field, pathOf(field, body)]);
    const where = (test) => likeliest(paths.filter(([, own]) => test(own)).map(([field]) => field));
    return where((own) => under(path, own)) ?? where((own) => under(own, path));
  }

  // A refusal quotes what was typed, cut short if it is long.
  function holding(form, quoted) {
    const text = quoted.replace(/^'(.*)'$/, "$1").replace(/…$/, "");
    const filled = within(form).filter((field) => !ticks(field) && field.value.includes(text));
    return filled.find((field) => [field.value.trim(), valueOf(field)].flat().includes(text)) ?? filled[0];
  }

  // Boxes that share a place exclude each other, as a target is at only one range.
  document.addEventListener(
    "input",
    ({ target: field }) => {
      if (field.name?.endsWith("[]")) return;
      for (const other of field.closest(".usual")?.elements ?? []) other.checked &&= other === field || other.name !== field.name;
    },
    true,
  );

  // Such boxes are in a dialog, so it takes a click to see them.
  function hideTaken() {
    for (const box of document.querySelectorAll("[data-unless]")) box.closest("label").hidden = taken(box);
  }
  document.addEventListener("click", hideTaken, true);
  document.addEventListener("live:fetching", ({ detail: { afterwards } }) => afterwards.push(hideTaken));

  return { counts, lacking, within, ticks, shown, given, edited, show, label, wording, bodyOf, at, holding };
})();
