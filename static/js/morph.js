// Two htmx swaps. "page" puts in another page, without htmx's slow farewell to each old element.
// "morph" brings the page into line with the server's new one by changing only what differs.
// Whatever stays keeps its focus, its place on screen, its open folds and what was typed in it.
(() => {
  const typedMeanwhile = new Set();
  document.addEventListener("htmx:beforeRequest", () => typedMeanwhile.clear());
  document.addEventListener("input", ({ target }) => typedMeanwhile.add(target));

  const idsIn = (element) => (element.id ? [element] : [...element.querySelectorAll("[id]")]).map(({ id }) => id);
  const isAlike = (old, fresh) => old.nodeName === fresh.nodeName && old.id === fresh.id;

  // Children are the same part of the page if they have, or hold, the same id.
  function pairsById(old, fresh) {
    const holders = new Map([...old.children].flatMap((child) => idsIn(child).map((id) => [id, child])));
    const [pairs, taken] = [new Map(), new Set()];
    for (const child of holders.size ? fresh.children : []) {
      const holder = idsIn(child).map((id) => holders.get(id)).find((one) => one && !taken.has(one) && isAlike(one, child));
      if (!holder) continue;
      pairs.set(child, holder);
      taken.add(holder);
    }
    return [pairs, taken];
  }

  function morphChildren(old, fresh) {
    const [pairs, taken] = pairsById(old, fresh);
    let cursor = old.firstChild;
    const drop = () => old.removeChild((cursor = cursor.nextSibling) ? cursor.previousSibling : old.lastChild);
    const nextAlike = (child) => {
      for (let node = cursor; node && !taken.has(node); node = node.nextSibling) {
        if (isAlike(node, child)) return node;
        if (child.nodeType !== Node.ELEMENT_NODE) break; // A space is not worth skipping an element for.
      }
    };
    for (const child of [...fresh.childNodes]) {
      const match = pairs.get(child) ?? nextAlike(child);
      if (match) while (cursor !== match && !taken.has(cursor)) drop();
      if (match && match === cursor) cursor = cursor.nextSibling;
      else old.insertBefore(match ?? child, cursor);
      if (match) morph(match, child);
    }
    while (cursor) drop();
  }

  function morphElement(old, fresh) {
    for (const name of old.getAttributeNames()) if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    morphChildren(old, fresh);
  }

  // A control takes the server's value only if that is new, and nothing newer has been typed.
  function morphControl(old, fresh) {
    const [live, served] = /checkbox|radio/.test(old.type) ? ["checked", "defaultChecked"] : ["value", "defaultValue"];
    const stated = (control) => control[served] ?? control.querySelector("[selected]")?.value;
    const value = stated(old) === stated(fresh) || typedMeanwhile.has(old) ? old[live] : fresh[live];
    const caret = [old.selectionStart, old.selectionEnd];
    morphElement(old, fresh);
    if (old[live] === value) return;
    old[live] = value;
    if (old === document.activeElement && typeof caret[0] === "number") old.setSelectionRange(...caret);
  }

  function morph(old, fresh) {
    if (old.isEqualNode(fresh)) return;
    if (old.nodeType !== Node.ELEMENT_NODE) old.nodeValue = fresh.nodeValue;
    else if ("version" in old.dataset || "version" in fresh.dataset) {
      // A script looks after its insides, which stay if they hold something typed since the request left.
      const holdsNews = [...typedMeanwhile].some((control) => control.matches(".grid *") && old.contains(control));
      if (old.dataset.version !== fresh.dataset.version && !holdsNews) old.replaceWith(fresh);
    } else if (old.matches("input:not([type=hidden], [type=file]), select, textarea")) morphControl(old, fresh);
    else morphElement(old, fresh);
  }

  const isOnScreen = ({ top, bottom }) => bottom > 0 && top < innerHeight;

  htmx.defineExtension("morph", {
    handleSwap(style, target, fragment) {
      if (style === "page") {
        target.replaceChildren(...fragment.firstElementChild.childNodes);
        target.removeAttribute("data-typing");
        return [target];
      }
      if (style !== "morph") return false;
      // What lies above may grow or shrink, so the control in use, or else the first heading in view, is held still.
      const marks = [document.activeElement, ...target.querySelectorAll("h1, h2, summary, button")];
      const held = marks.find((mark) => mark !== target && target.contains(mark) && isOnScreen(mark.getBoundingClientRect()));
      const top = held?.getBoundingClientRect().top;
      morph(target, fragment.firstElementChild);
      // Only once other scripts have built their parts, such as a grid, is it known how far it has moved.
      const hold = () => scrollY && held?.checkVisibility() && scrollBy(0, held.getBoundingClientRect().top - top);
      target.addEventListener("htmx:afterSettle", hold, { once: true });
      // To other scripts, text that the server has not seen has just been typed.
      for (const control of [...typedMeanwhile]) control.dispatchEvent(new Event("input", { bubbles: true }));
      target.toggleAttribute("data-typing", typedMeanwhile.size > 0);
      return [target];
    },
  });
})();
