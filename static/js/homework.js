// Homework's conveniences: the teacher's own time zone, ready sets that tick their questions, and tidy drafts.
(() => {
  htmx.onLoad((root) => {
    const zones = root.querySelector?.("[data-own-time-zone] [name=time_zone]");
    const own = zones && Intl.DateTimeFormat().resolvedOptions().timeZone;
    if (zones && [...zones.options].some(({ value }) => value === own)) zones.value = own;

    const sheet = root.querySelector?.("#worksheet[data-homework]");
    if (!sheet) return;
    // worksheet.js has put the draft back. Where that differs from what was marked, the verdict goes.
    for (const box of sheet.querySelectorAll("input[id^=work-]")) {
      if (box.value !== box.defaultValue) box.dispatchEvent(new Event("input", { bubbles: true }));
    }
    // Each hand-in starts a new draft.
    const student = `showfit:homework:${sheet.elements.student.value}:`;
    try {
      for (const key of Object.keys(localStorage)) {
        if (key.startsWith(student) && key !== sheet.dataset.store) localStorage.removeItem(key);
      }
    } catch {
      // Storage is forbidden, so there are none.
    }
  });

  // The marked sheet will take this one's place, so it takes no more typing while it is on its way.
  document.addEventListener("htmx:beforeSend", ({ target: sheet, detail: { xhr } }) => {
    if (!sheet.matches("#worksheet[data-homework]")) return;
    const boxes = sheet.querySelectorAll("input[id^=work-]");
    for (const box of boxes) box.readOnly = true;
    xhr.addEventListener("loadend", () => { for (const box of boxes) box.readOnly = false; });
  });

  document.addEventListener("change", ({ target }) => {
    if (target.form?.id !== "homework-settings") return;
    if (target.name === "questions") target.form.querySelector("[name=ready_set]:not([data-steps])").checked = true;
    if (target.name !== "ready_set") return;
    if (!target.value) return void (document.getElementById("own-choice").open = true);
    for (const box of target.form.elements.questions) box.checked = target.dataset.steps.split(" ").includes(box.value);
  });
})();
