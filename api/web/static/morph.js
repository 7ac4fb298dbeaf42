// Brings the page into line with a newer rendering of it, changing only what differs, so that
// focus, open folds and whatever is being typed all stay as they are.
"use strict";

const morph = (() => {
  const LOCAL = new Set(["open", "data-touched", "aria-busy", "tabindex"]);
  const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
  // Not `node.id`: in a form that would be its field of that name.
  const key = (node) => (isElement(node) && node.getAttribute("id")) || "";
  const alike = (a, b) => a.nodeName === b.nodeName && key(a) === key(b);
  const halfWritten = (node) =>
    isElement(node) && (node.matches("[data-touched]") || node.querySelector("[data-touched]"));

  function attributes(old, next) {
    for (const { name } of [...old.attributes]) {
      if (!LOCAL.has(name) && !next.hasAttribute(name)) old.removeAttribute(name);
    }
    for (const { name, value } of next.attributes) {
      if (!LOCAL.has(name) && old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
  }

  function children(old, next) {
    const wanted = [...next.childNodes];
    const wantedKeys = new Set(wanted.map(key));
    const spare = [];
    for (const node of [...old.childNodes]) {
      if (!key(node) || wantedKeys.has(key(node))) spare.push(node);
      else if (!halfWritten(node)) node.remove();
    }
    const pairs = wanted.map((node) => {
      const found = spare.findIndex((other) => alike(other, node));
      return [found < 0 ? null : spare.splice(found, 1)[0], node];
    });
    for (const node of spare) if (!halfWritten(node)) node.remove();

    // Elements that are already in order are never moved, since moving one drops its focus.
    let previous = null;
    for (const [kept, node] of pairs) {
      const placed = kept ?? document.adoptNode(node);
      const inOrder =
        kept && (!previous || previous.compareDocumentPosition(kept) & Node.DOCUMENT_POSITION_FOLLOWING);
      if (!inOrder) old.insertBefore(placed, previous ? previous.nextSibling : old.firstChild);
      if (kept) merge(kept, node);
      previous = placed;
    }
  }

  function merge(old, next) {
    if (!isElement(old)) {
      if (old.nodeValue !== next.nodeValue) old.nodeValue = next.nodeValue;
    } else if (!old.hasAttribute("data-keep")) {
      attributes(old, next);
      // The spaces between elements carry no state, and would only upset their order.
      for (const node of [...old.childNodes]) {
        if (old.firstElementChild && !isElement(node)) node.remove();
      }
      children(old, next);
    }
  }

  // When the focused button goes, as after a roll, focus stays on what stood around it.
  return (old, next) => {
    const around = [];
    for (let node = document.activeElement; node && node !== old; node = node.parentElement) around.push(node);
    merge(old, next);
    const left = around.find((node) => node.isConnected);
    if (!left || left === document.activeElement) return;
    const heir = left === around[0] ? left : left.closest("[id]");
    if (heir.tabIndex < 0) heir.tabIndex = -1;
    heir.focus({ preventScroll: true });
  };
})();
