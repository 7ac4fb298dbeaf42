// Adds and removes the parts of a definition, and lets a pasted table stand in for a file.
"use strict";

(() => {
  let made = 1000; // Past any place that the server has drawn, so a new part comes last in its list.

  // The list is the element before the paragraph that holds the button.
  function add(control) {
    const list = control.parentElement.previousElementSibling;
    const part = document.getElementById(`new-${control.value}`).content.firstElementChild.cloneNode(true);
    const path = `${list.dataset.path}.#${++made}`;
    for (const each of part.querySelectorAll("[name]")) each.name = each.name.replace("§", path).replace("¤", made);
    for (const each of part.querySelectorAll("[data-path]")) each.dataset.path = each.dataset.path.replace("§", path);
    list.append(part);
    fields.within(part)[0].focus();
  }

  document.addEventListener("click", ({ target }) => {
    target.closest("[data-removes]")?.parentElement.remove();
    if (target.closest("button[data-more]")) add(target.closest("button"));
  });
  document.addEventListener("change", ({ target }) => {
    if (!target.matches("select[data-more]") || !target.value) return;
    add(target);
    target.value = "";
  });
  document.addEventListener("input", ({ target }) => {
    if (!target.matches("[data-pasted]")) return;
    const carrier = new DataTransfer();
    if (target.value.trim()) carrier.items.add(new File([target.value], "table.txt"));
    target.form.querySelector("input[type=file]").files = carrier.files;
  });
})();
