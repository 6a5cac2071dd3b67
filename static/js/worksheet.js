// Keeps a worksheet's answers in this browser, so that a reload or a change of route loses nothing.
(() => {
  const boxes = (form) => [...form.querySelectorAll("input")];
  const keyOf = (box) => box.dataset.key ?? box.id;

  // Storage can be full or forbidden. The worksheet then works as it does without a script.
  function stored(form, change = (kept) => kept) {
    try {
      const kept = change(JSON.parse(localStorage.getItem(form.dataset.store)) ?? {});
      if (Object.keys(kept).length) localStorage.setItem(form.dataset.store, JSON.stringify(kept));
      else localStorage.removeItem(form.dataset.store);
      return kept;
    } catch {
      return {};
    }
  }

  htmx.onLoad((root) => {
    const form = root.querySelector?.("#worksheet");
    if (!form) return;
    if ("sent" in form.dataset) {
      stored(form, (kept) => ({ ...kept, wasChecked: true }));
      // On a phone, the cell at fault may be off the side of its table.
      const cell = form.querySelector("td .wrong");
      cell?.closest(".scroll").scrollTo({ left: cell.parentNode.offsetLeft - innerWidth / 3 });
      return form.querySelector("#feedback").focus();
    }
    const kept = stored(form);
    for (const box of boxes(form)) box.value = kept[keyOf(box)] ?? box.value;
    if (kept.wasChecked) setTimeout(() => form.requestSubmit());
  });

  document.addEventListener("input", ({ target: box }) => {
    if (box.form?.id !== "worksheet") return;
    stored(box.form, (kept) => ({ ...kept, [keyOf(box)]: box.value }));
    // A verdict belongs to what was checked, not to what is there now.
    box.parentNode.querySelector(".verdict")?.remove();
    for (const name of ["aria-invalid", "aria-describedby"]) box.removeAttribute(name);
  });

  document.addEventListener("click", (event) => {
    if (!event.target.matches("[data-clear-worksheet]")) return;
    if (confirm("Clear every answer on this worksheet?")) return stored(event.target.closest("form"), () => ({}));
    event.preventDefault();
    event.stopPropagation();
  }, true);
})();
