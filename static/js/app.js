// Makes ordinary links and forms feel in-place: progress, focus, announcements, and no loss of what was entered.
(() => {
  const byId = (id) => document.getElementById(id);
  const on = (name, listener) => document.addEventListener(name, listener);
  let progressTimer, openDetails;

  function showProblem(source, message) {
    const form = source.closest("form");
    const place = form?.checkVisibility() && form.id !== "view" ? form : document.querySelector("main");
    let notice = place.querySelector(":scope > .notice.error");
    if (!notice) {
      notice = Object.assign(document.createElement("p"), { className: "notice error", tabIndex: -1 });
      place[place === form ? "append" : "prepend"](notice);
    }
    notice.hidden = false;
    notice.textContent = message;
    notice.focus();
    if (form?.elements.file) form.reset(); // or choosing the same file again would do nothing
  }

  on("change", ({ target }) => {
    if (!target.closest("[data-submit-on-change]")) return;
    const limit = Number(target.dataset.maxBytes);
    if (target.files?.[0]?.size > limit) {
      showProblem(target, `This file is larger than the limit of ${Math.floor(limit / 2 ** 20)} MB. Send fewer rows or columns.`);
    } else if (target.value) {
      target.form.requestSubmit();
    }
  });

  for (const name of ["dragover", "dragleave", "drop"]) {
    on(name, (event) => {
      const input = byId("file");
      if (!input || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", name === "dragover");
      if (name !== "drop") return;
      input.files = event.dataTransfer.files;
      input.dispatchEvent(new Event("change", { bubbles: true }));
    });
  }

  on("click", ({ target }) => {
    const expander = target.closest("[data-expand]");
    if (expander) {
      const steps = [...document.querySelectorAll(`${expander.dataset.expand} details`)];
      const open = steps.some((step) => !step.open);
      for (const step of steps) step.open = open;
      expander.textContent = open ? "Collapse all" : "Expand all";
    }
    if (target.closest("[data-print]")) window.print();
    target.closest("[data-close]")?.closest("dialog").close();
    const linked = byId(target.closest("a[href^='#']")?.hash.slice(1));
    if (linked?.matches("details")) linked.open = true;
  });

  on("showfit:point", ({ detail: { row, excluded } }) => {
    const dialog = byId("point");
    if (!dialog) return;
    const action = excluded ? "Put back" : "Leave out";
    Object.assign(dialog.querySelector("[data-row]"), { name: excluded ? "include" : "exclude", value: row });
    dialog.querySelector("h2").textContent = `${action} row ${row}?`;
    dialog.querySelector(".primary").textContent = action;
    dialog.showModal();
  });

  // A quick answer shows no progress at all, so that the page does not flicker.
  on("htmx:beforeRequest", () => {
    clearTimeout(progressTimer);
    byId("progress").removeAttribute("value");
    progressTimer = setTimeout(() => { byId("progress").hidden = false; }, 200);
  });
  on("htmx:xhr:progress", ({ detail: { loaded, total } }) => {
    const bar = byId("progress"), sending = loaded < total;
    if (sending) bar.value = loaded / total; else bar.removeAttribute("value");
    if (total > 1e6) byId("status").textContent = sending ? `Uploading: ${Math.floor(10 * loaded / total) * 10}%` : "Reading and fitting…";
  });
  on("htmx:beforeOnLoad", finishProgress);
  on("htmx:sendError", ({ target }) => {
    finishProgress();
    showProblem(target, "The site could not be reached. Check your connection and try again; nothing you entered is lost.");
  });
  function finishProgress() {
    clearTimeout(progressTimer);
    byId("progress").hidden = true;
    byId("status").textContent = "";
  }

  on("htmx:beforeSwap", ({ detail }) => {
    const source = detail.requestConfig.elt;
    openDetails = source.matches("[data-in-place]") ? [...document.querySelectorAll("details[open][id]")] : null;
    if (detail.xhr.status < 400) return;
    const page = new DOMParser().parseFromString(detail.serverResponse, "text/html");
    const problem = page.querySelector("[data-problem]");
    const refusal = source.matches("[data-keep-on-error]") && page.getElementById("refusal");
    if (refusal) {
      detail.shouldSwap = false;
      byId("refusal")?.remove();
      source.after(refusal);
      htmx.process(refusal);
      refusal.focus();
    } else if (problem ? !source.matches("a") : !page.querySelector("main")) {
      detail.shouldSwap = false;
      showProblem(source, problem?.textContent ?? "The site could not answer. Try again in a moment.");
    }
  });

  // htmx leaves the old page showing when Back leads to one that is gone.
  on("htmx:historyCacheMissLoadError", () => location.reload());
  on("htmx:historyCacheMiss", () => { openDetails = null; });

  on("htmx:afterSettle", ({ target }) => {
    if (!target.matches("main")) return;
    for (const { id } of openDetails ?? []) if (byId(id)) byId(id).open = true;
    const error = target.querySelector(".notice.error[tabindex]:not([hidden])");
    if (error) error.focus();
    else if (document.activeElement === document.body) target.focus({ preventScroll: true });
    const news = target.querySelector(openDetails ? "[data-announce-in-place]" : "[data-announce]");
    byId("announcer").textContent = news?.textContent ?? document.title;
    if (target.querySelector("[data-forgotten]")) {
      for (const store of [localStorage, sessionStorage]) {
        for (const key of Object.keys(store)) if (key.startsWith("showfit:")) store.removeItem(key);
      }
    }
  });
})();
