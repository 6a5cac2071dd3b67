// Keeps a worksheet's answers in this browser, so that a reload or a change of route loses nothing,
// and takes away marks that no longer belong to what is on the sheet.
(() => {
  const boxes = (form) => [...form.querySelectorAll("input[id^=work-]")];
  const keyOf = (box) => box.dataset.key ?? box.id;
  let wasAsked; // The last check was the student's doing, not this script's.

  // Storage can be full or forbidden. The worksheet then works as it does without a script.
  function stored(form, change = (kept) => kept) {
    if (!form.dataset.store) return {};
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
    const isMarked = "sent" in form.dataset;
    const kept = stored(form, (old) => (isMarked ? { ...old, wasChecked: true } : old));
    // A marked sheet has its answers already, except in a box that the marking has only now asked for.
    const restored = boxes(form).filter((box) => kept[keyOf(box)] && !(isMarked && box.value));
    for (const box of restored) {
      box.value = kept[keyOf(box)];
      box.closest("details").open = true;
    }
    if (restored.length && kept.wasChecked && "recheck" in form.dataset) setTimeout(() => form.requestSubmit());
    else if (isMarked && wasAsked) showFeedback(form);
  });

  function showFeedback(form) {
    const feedback = form.querySelector("#feedback");
    if (!feedback) return; // Something was typed while the check was on its way.
    // On a phone, the cell at fault may be off the side of its table.
    const cell = form.querySelector("td .wrong");
    cell?.closest(".scroll").scrollTo({ left: cell.parentNode.offsetLeft - innerWidth / 3 });
    feedback.tabIndex = -1;
    feedback.focus();
  }

  document.addEventListener("submit", ({ target, submitter }) => {
    if (target.id === "worksheet") wasAsked = Boolean(submitter);
  }, true);

  document.addEventListener("input", ({ target: box }) => {
    if (box.form?.id !== "worksheet") return;
    stored(box.form, (kept) => ({ ...kept, [keyOf(box)]: box.value }));
    // A verdict belongs to what was checked, not to what is there now. The box stays put as the banner goes.
    const { top } = box.getBoundingClientRect();
    box.form.querySelector("#feedback")?.remove();
    box.parentNode.querySelector(".verdict")?.remove();
    for (const name of ["aria-invalid", "aria-describedby"]) box.removeAttribute(name);
    scrollBy(0, box.getBoundingClientRect().top - top);
  });

  document.addEventListener("click", (event) => {
    if (!event.target.matches("[data-clear-worksheet]")) return;
    if (confirm("Clear every answer on this worksheet?")) return stored(event.target.closest("form"), () => ({}));
    event.preventDefault();
    event.stopPropagation();
  }, true);
})();
