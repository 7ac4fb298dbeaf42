// Brings the page into line with a newer rendering of it, changing only what differs, so that
// focus, open folds and whatever is being typed all stay as they are.
//
// An element is known by its id, a field by its name, and a wrapper by what it wraps. Only what has
// none of these is paired by position. The content of `data-keep` and all of `data-local` are the
// scripts' own.
"use strict";

const morph = (() => {
  const LOCAL = new Set(["open", "data-touched", "data-set", "data-corrected", "data-direction", "aria-busy", "aria-invalid", "tabindex"]);
  // A phone's list of options answers with a position, so it must not change while it is shown.
  const FROZEN = CSS.supports("selector(:open)") ? "[data-keep], select:open" : "[data-keep]";
  const KEYED = "[id], [name], [formaction], .slot";
  const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
  const classOf = (node) => node.classList?.[0];
  let held;

  function key(node) {
    if (!isElement(node) || !node.matches(KEYED)) return null;
    const of = (name) => node.getAttribute(name); // `form.id` would be its field of that name.
    if (of("id")) return `${node.nodeName}#${of("id")}`;
    const value = ["checkbox", "radio", "submit"].includes(node.type) ? of("value") : null;
    return JSON.stringify([node.closest("form")?.getAttribute("id"), node.type, of("name"), value, of("formaction")]);
  }

  function keysOf(node) {
    if (!isElement(node)) return [];
    return key(node) ? [key(node)] : [...node.querySelectorAll(KEYED)].map((inner) => `${node.nodeName} ${key(inner)}`);
  }

  // For each wanted node, the old one that it is, if any. Those left in `spare` have gone.
  function pair(wanted, spare) {
    const owners = new Map([...spare].flatMap((node) => keysOf(node).map((each) => [each, node])));
    const claim = (node) => spare.delete(node);
    const known = wanted.map((node) => keysOf(node).map((each) => owners.get(each)).find(claim));
    const others = [...spare].filter((node) => !key(node) && !held.has(node));
    return wanted.map((node, place) => {
      if (known[place] || key(node)) return known[place];
      const alike = (other) => other.nodeName === node.nodeName && classOf(other) === classOf(node);
      return others.find((other) => alike(other) && claim(other));
    });
  }

  function children(old, next) {
    const wanted = [...next.childNodes];
    const spare = new Set(old.childNodes);
    for (const node of spare) if (isElement(node) && node.hasAttribute("data-local")) spare.delete(node);
    const pairs = pair(wanted, spare);
    for (const node of spare) {
      if (held.has(node)) node.setAttribute("data-gone", "");
      else node.remove();
    }

    // Elements that are already in order are never moved, since moving one drops its focus.
    let previous = null;
    wanted.forEach((node, place) => {
      const kept = pairs[place];
      const placed = kept ?? document.adoptNode(node);
      const inOrder =
        kept && (!previous || previous.compareDocumentPosition(kept) & Node.DOCUMENT_POSITION_FOLLOWING);
      if (!inOrder) old.insertBefore(placed, previous ? previous.nextSibling : old.firstChild);
      if (kept) merge(kept, node);
      previous = placed;
    });
  }

  function attributes(old, next) {
    for (const { name } of [...old.attributes]) {
      if (!LOCAL.has(name) && !next.hasAttribute(name)) old.removeAttribute(name);
    }
    for (const { name, value } of next.attributes) {
      if (!LOCAL.has(name) && old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
  }

  function merge(old, next) {
    if (old.isEqualNode(next)) return;
    if (!isElement(old)) old.nodeValue = next.nodeValue;
    else if (!old.matches(FROZEN)) {
      attributes(old, next);
      // The spaces between elements carry no state, and would only upset their order.
      for (const node of [...old.childNodes]) {
        if (old.firstElementChild && !isElement(node)) node.remove();
      }
      children(old, next);
    }
  }

  // What is in `keep` stays even if the rendering has it no more, and is then marked `data-gone`.
  return (old, next, keep) => {
    const around = [];
    for (let node = document.activeElement; node && node !== old; node = node.parentElement) around.push(node);
    held = keep;
    merge(old, next);
    // When the focused button goes, as after a roll, focus stays on what stood around it.
    const left = around.find((node) => node.isConnected);
    if (!left || left === document.activeElement) return;
    const heir = left === around[0] ? left : (left.closest("[id]") ?? left);
    if (heir.tabIndex < 0) heir.tabIndex = -1;
    heir.focus({ preventScroll: true });
  };
})();
