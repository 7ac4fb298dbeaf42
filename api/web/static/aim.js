// A tap does what its button showed. Where an update has just put something else under the finger,
// or the tap is the second of a double one, it does nothing.
//
// A button with `data-if-unsure` looks just like the one that it replaced, so it asks that question
// when several entries have come in quick succession.
"use strict";

const aim = (() => {
  const CONTROLS = "button, a, summary, label";
  const REACH = 1200; // Milliseconds from deciding on a tap to making it, and more.
  const UNSURE = 5000;
  const PRESENT = 15000; // A screen that is left alone for longer follows the newest entries.
  const DOUBLE_TAP = { ms: 500, pixels: 16 };
  let scenes = []; // The controls in sight before each recent update.
  let aliveAt = 0;
  let lastTap = null;

  for (const type of ["pointermove", "pointerdown", "keydown", "wheel"]) {
    addEventListener(type, () => (aliveAt = performance.now()), { passive: true, capture: true });
  }

  const holds = (box, x, y) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

  function inSight(node) {
    const { left, top, width, height } = node.getBoundingClientRect();
    return height > 0 && node.contains(document.elementFromPoint(left + width / 2, top + height / 2));
  }

  // What a control would do. A button under a preview confirms just that preview.
  function meaningOf(control) {
    const { form } = control;
    if (control.type !== "submit" || !form) return control.getAttribute("href") ?? control.dataset.opens ?? "";
    const body = "changes" in form.dataset ? null : fields.bodyOf(form, control);
    return JSON.stringify([form.getAttribute("action"), body, control.closest(".decision")?.textContent]);
  }

  // Makes the update, and scrolls so that what was being read stays where it was.
  // `news` is how many entries the update brings.
  function steadying(news, update) {
    const [now, pane] = [performance.now(), document.getElementById("feed") ?? document.scrollingElement];
    const controls = [...dialogs.top().querySelectorAll(CONTROLS)].filter(inSight).map((control) => ({
      control,
      box: control.getBoundingClientRect(),
      meaning: meaningOf(control),
    }));
    const others = news > (document.querySelector("form[aria-busy]") ? 1 : 0);
    const read = controls.filter(({ control }) => pane.contains(control) && control.matches("main :not(dialog *)"));
    const hovered = read.filter(({ control }) => control.matches(":hover"));
    const stays = pane.scrollTop || (others && !pane.id && (hovered.length || now - aliveAt < PRESENT));
    update();
    const anchor = [...hovered, ...read.slice(read.length / 2)].find(({ control }) => control.isConnected);
    if (stays && anchor) pane.scrollTop += anchor.control.getBoundingClientRect().top - anchor.box.top;
    if (others) scenes = [...scenes.filter(({ time }) => now - time < UNSURE), { time: now, controls }];
  }

  function misses({ clientX: x, clientY: y, detail: tapped }, control) {
    if (control.type !== "submit" && !control.querySelector("[type=checkbox], [type=radio]")) return false;
    return scenes.some(({ time, controls }) => {
      const meant = controls.findLast((each) => (tapped ? holds(each.box, x, y) : each.control === control));
      return meant && performance.now() - time < REACH && (meant.control !== control || meant.meaning !== meaningOf(control));
    });
  }

  // On the pad, two like faces are two taps on one key.
  function repeats(event) {
    const tap = { x: event.clientX, y: event.clientY, time: event.timeStamp, onPad: !!event.target.closest("#pad") };
    const near = lastTap && Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < DOUBLE_TAP.pixels;
    if (event.detail && near && tap.time - lastTap.time < DOUBLE_TAP.ms && !(tap.onPad && lastTap.onPad)) return true;
    lastTap = event.detail && event.target.closest("button") ? tap : null;
    return false;
  }

  // Says what came of someone's own command, unless its entry is in sight.
  function showResult({ number, summary }) {
    if (String(number) === document.body.dataset.head) scenes = []; // It is no surprise to them.
    if (![...document.querySelectorAll(`.cite[href$="/entries/${number}"]`)].some(inSight)) notices.toast(summary, "news");
  }

  addEventListener(
    "click",
    (event) => {
      const control = event.target.closest(CONTROLS);
      const missed = control && misses(event, control);
      const question = scenes.filter(({ time }) => performance.now() - time < UNSURE).length > 1 && control?.dataset.ifUnsure;
      scenes = []; // Whichever it was, they look at the page now.
      if (!missed && !repeats(event) && (!question || confirm(direction.forDialog(question)))) return;
      event.preventDefault();
      event.stopPropagation();
      if (missed) notices.toast(notices.say("moved"));
    },
    true,
  );

  return { steadying, showResult };
})();
