// Real dice, a tap for each face. The server says which die comes next, so no rule is known here.
"use strict";

const pad = (() => {
  const part = (id) => document.getElementById(id);

  // Gives the value of the key that is tapped, or nothing if the pad is closed.
  function tapped(dialog, html) {
    dialog.innerHTML = html; // One of our own templates, which escapes all text.
    dialogs.show(dialog);
    dialog.querySelector(".keys :is(input, button)").focus();
    return new Promise((done) => {
      dialog.onclose = () => dialog.open || done();
      dialog.onsubmit = (event) => {
        event.preventDefault();
        done(event.submitter.value || event.target.elements.face.value);
      };
    });
  }

  // Gives `dice` for the command, or the `refusal` that it would get, or nothing if it is given up.
  async function throwing({ address, body: command }) {
    const [dialog, faces] = [part("pad"), []];
    try {
      for (;;) {
        const response = await live.post(part("real-dice").dataset.pad, { address, command, faces });
        if (!response.ok) return { refusal: response };
        const { dice, html } = await response.json();
        if (faces.length && !dialog.open) return {};
        const key = html ? await tapped(dialog, html) : "rest";
        if (!key) return {};
        if (key === "rest") return { dice };
        if (key === "back") faces.pop();
        else faces.push(Number(key));
      }
    } finally {
      dialog.close();
    }
  }

  document.addEventListener("change", ({ target: { id, checked, dataset } }) => {
    if (id === "real-dice") document.cookie = `wardiary_real_dice=${checked}; path=${dataset.pad.replace(/\/pad$/, "")}; max-age=604800; samesite=lax`;
  });

  return { isOn: () => part("real-dice")?.checked, throwing };
})();
