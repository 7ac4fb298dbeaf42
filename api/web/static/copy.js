// Copies the part of the page that a button's `data-copies` names. Plain HTTP has no `navigator.clipboard`.
"use strict";

document.addEventListener("click", ({ target: { dataset } }) => {
  if (!dataset.copies) return;
  getSelection().selectAllChildren(document.getElementById(dataset.copies));
  if (!document.execCommand("copy")) return; // It stays selected, to be copied by hand.
  getSelection().removeAllRanges();
  notices.toast(notices.say("copied"), "news");
});

// The marks that keep directions apart show as boxes in some programs, so text of one direction has none.
document.addEventListener("copy", (event) => {
  const text = getSelection().toString();
  if (!/[\u2066-\u2069]/.test(text) || /[\u0590-\u08ff]/.test(text)) return;
  event.clipboardData.setData("text/plain", text.replace(/[\u2066-\u2069]/g, ""));
  event.preventDefault();
});
