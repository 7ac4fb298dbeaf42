// Keeps the address of a search short, and has its dates mean the reader's own days.
"use strict";

document.addEventListener(
  "formdata",
  ({ target: form, formData }) => {
    if (!("search" in form.dataset)) return;
    for (const [name, value] of [...formData]) if (!value) formData.delete(name);
    if (formData.has("from") || formData.has("to")) {
      formData.set("zone", Intl.DateTimeFormat().resolvedOptions().timeZone);
    }
  },
  true,
);
