// Real dice, a tap for each face. The server says which die comes next, so no rule is known here.
"use strict";

const pad = (() => {
  const part = (id) => document.getElementById(id);
  const RETRY_AFTER = 1000;
  let taps = []; // They wait here while the server is asked about the last, so that none is lost.
  let wake = () => {};

  // Gives the value of the next key, or nothing if the pad is closed.
  async function tapped(dialog, html) {
    dialog.innerHTML = html; // One of our own templates, which escapes all text.
    dialogs.show(dialog);
    dialog.querySelector(".keys :is(input, button)").focus();
    dialog.onclose = () => dialog.open || wake();
    dialog.onsubmit = (event) => {
      event.preventDefault();
      taps.push(event.submitter.value || event.target.elements.face.value);
      wake();
    };
    if (!dialog.querySelector(`button:enabled[value="${taps[0]}"]`)) taps = []; // They were for another die.
    if (!taps.length) await new Promise((done) => (wake = done));
    return taps.shift();
  }

  // The dice may have been picked up by now, so an open pad waits for the server to come back.
  async function asked(body) {
    for (; ; await new Promise((done) => setTimeout(done, RETRY_AFTER))) {
      const response = await live.post(part("real-dice").dataset.pad, body).catch(() => null);
      if (response?.status < 500 || !part("pad").open) return response ?? Promise.reject();
      notices.toast(notices.say("unreachable"));
    }
  }

  // Gives `dice` for the command, or the `refusal` that it would get, or nothing if it is given up.
  async function throwing({ address, body: command }) {
    const [dialog, faces, shown] = [part("pad"), [], []];
    try {
      for (;;) {
        const response = await asked({ address, command, faces });
        if (!response.ok) return { refusal: response };
        const { dice, html, kinds } = await response.json();
        if (faces.length && !dialog.open) return {};
        if (faces.some((_, place) => shown[place] !== kinds[place])) {
          [faces.length, taps] = [0, []]; // The roll has changed meanwhile, and takes other dice.
          notices.toast(notices.say("movedOn"));
          continue;
        }
        shown[faces.length] = kinds[faces.length];
        const key = html ? await tapped(dialog, html) : "rest";
        if (!key) return {};
        if (key === "rest") return { dice };
        if (key === "back") faces.pop();
        else faces.push(Number(key));
      }
    } finally {
      taps = [];
      dialog.close();
    }
  }

  document.addEventListener("change", ({ target: { id, checked, dataset } }) => {
    if (id === "real-dice") document.cookie = `wardiary_real_dice=${checked}; path=${dataset.pad.replace(/\/pad$/, "")}; max-age=604800; samesite=lax`;
  });

  return { isOn: () => part("real-dice")?.checked, throwing };
})();
