// Opens and closes the dialogs of layout/forms.html.
//
//   on a button:  data-opens, the id of a dialog; data-closes
//   on a dialog:  data-lazy, if it comes empty unless the request for the page names it
"use strict";

const dialogs = (() => {
  const wanted = new Set(); // Those that are being fetched.
  let stack = [];

  const shown = () => (stack = stack.filter((dialog) => dialog.open && dialog.isConnected));
  const top = () => shown().at(-1) ?? document.body;

  function show(dialog) {
    if (dialog.open) return;
    stack = [...shown(), dialog];
    dialog.showModal();
  }

  async function open(id) {
    const dialog = document.getElementById(id);
    if (dialog?.dataset.lazy) {
      wanted.add(dialog);
      await live.refresh();
      wanted.delete(dialog);
    }
    if (dialog?.isConnected && dialog.firstElementChild) show(dialog);
    else notices.toast(notices.say(dialog?.isConnected ? "unreachable" : "done"));
  }

  // After a form is sent. Those round a part with `data-stays-open` are for several commands.
  function closeAll() {
    for (const dialog of [...shown()].reverse()) {
      if (dialog.querySelector("[data-stays-open]")) return;
      dialog.close();
    }
  }

  document.addEventListener("click", ({ target }) => {
    const opener = target.closest("[data-opens]");
    if (opener) open(opener.dataset.opens);
    else if (target.closest("[data-closes]")) target.closest("dialog").close();
  });
  // The backdrop counts as the dialog itself. A drag that ends there closes nothing.
  document.addEventListener("pointerdown", ({ target }) => {
    onclick = (event) => void (target.matches("dialog") && event.target === target && target.close());
  });
  // The button for a form's options shows whether any is set.
  for (const type of ["input", "reset"]) {
    document.addEventListener(type, ({ target }) => {
      for (const button of target.closest("form")?.querySelectorAll(".options") ?? []) {
        button.toggleAttribute("data-set", type === "input" && fields.within(button.nextElementSibling).some(fields.edited));
      }
    });
  }

  return { show, top, closeAll, wants: (dialog) => wanted.has(dialog) };
})();
