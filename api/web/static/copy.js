// Copies the part of the page that a button's `data-copies` names. Plain HTTP has no `navigator.clipboard`.
"use strict";

document.addEventListener("click", ({ target: { dataset } }) => {
  if (!dataset.copies) return;
  getSelection().selectAllChildren(document.getElementById(dataset.copies));
  if (!document.execCommand("copy")) return; // It stays selected, to be copied by hand.
  getSelection().removeAllRanges();
  notices.toast(notices.say("copied"), "news");
});
