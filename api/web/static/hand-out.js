// Handing out a mission's cards, so that no card is given twice.
"use strict";

(() => {
  // Each holder's choices, as radio buttons or as the options of a list.
  const choices = (form) => [...form.querySelectorAll("[type=radio], option:not([value=''])")];
  const holderOf = (choice) => (choice.closest("select") ?? choice).name;
  const taken = (form) => choices(form).filter((choice) => choice.checked || choice.selected);
  const give = (choice, on) => (choice[choice.name ? "checked" : "selected"] = on);

  // Whoever had the card that is picked loses it.
  document.addEventListener("input", ({ target: field }) => {
    if (!field.form?.matches(".hand-out")) return;
    for (const other of taken(field.form)) if (other.value === field.value && holderOf(other) !== field.name) give(other, false);
  });

  document.addEventListener("click", ({ target: { form, dataset } }) => {
    if (!("fillIn" in dataset)) return;
    const given = new Set(taken(form).flatMap((choice) => [holderOf(choice), choice.value]));
    for (const choice of choices(form)) {
      if (given.has(holderOf(choice)) || given.has(choice.value)) continue;
      give(choice, true);
      given.add(holderOf(choice)).add(choice.value);
    }
    picks.touch(form);
    notices.clear(form);
  });
})();
