// The small behaviours of the pages' controls. How answers reach the page is in navigation.js.
(() => {
  const byId = (id) => document.getElementById(id);
  const on = (name, listener) => document.addEventListener(name, listener);
  let isStepping, lastClicked;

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
  on("showfit:problem", ({ target, detail }) => showProblem(target, detail));

  on("change", ({ target }) => {
    if (!target.closest("[data-submit-on-change]")) return;
    const limit = Number(target.dataset.maxBytes);
    if (target.files?.[0]?.size > limit) {
      showProblem(target, `This file is larger than the limit of ${Math.floor(limit / 2 ** 20)} MB. Send fewer rows or columns.`);
    } else if (isStepping && target.form.method === "post") {
      target.form.classList.add("undecided");
    } else if (target.value || target.type === "text") {
      target.form.requestSubmit();
    }
  });

  // Keys change a closed list at every press. Where that would save something, it waits for Enter or for leaving the form.
  on("keydown", (event) => {
    const { target, key } = event;
    isStepping = target.matches("select") && !["Enter", "Tab", " "].includes(key) && !event.altKey;
    if (key !== "Enter" || !target.matches(".undecided select")) return;
    event.preventDefault();
    target.form.requestSubmit();
  });
  for (const name of ["keyup", "pointerdown"]) on(name, () => { isStepping = false; });
  on("focusout", ({ target: { form }, relatedTarget }) => {
    if (!form?.matches(".undecided") || form.contains(relatedTarget) || !document.hasFocus()) return;
    if (form.querySelector("option:checked:not([selected])")) form.requestSubmit();
    form.classList.remove("undecided");
  });
  on("submit", ({ target }) => target.classList.remove("undecided"));

  // The page can change or move between the two clicks of a double click, and the second must not press what it finds
  // there. Nor may it open a second tab.
  document.addEventListener("click", (event) => {
    const pressed = event.target.closest("a, button"), opensTab = (pressed?.form ?? pressed)?.target === "_blank";
    if (event.detail < 2 || !lastClicked || (pressed === lastClicked && !opensTab)) lastClicked = pressed;
    else { event.preventDefault(); event.stopPropagation(); }
  }, true);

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
    for (let fold = linked?.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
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

  // These two scripts are fetched only once they have something to draw.
  const run = (holder, ...given) => import(holder.dataset.script).then((script) => script.default(holder, ...given), () => {});
  const wide = matchMedia("screen and (min-width: 52rem)");
  function pictureSteps() {
    if (wide.matches && document.querySelector(".step[open] [data-picture]:empty")) run(byId("steps"));
  }
  document.addEventListener("toggle", pictureSteps, true);
  wide.addEventListener("change", pictureSteps);
  on("htmx:afterSettle", pictureSteps);
  for (const name of ["input", "showfit:grid"]) {
    on(name, async ({ target }) => {
      const [form, chart] = await [target.closest(".typed"), byId("typed-chart")]; // The grid first finishes its change.
      if (form && chart && (form.elements.grid.value || !chart.hidden)) run(chart, form);
    });
  }

  htmx.onLoad((root) => {
    if (!root.querySelector("[data-forgotten]")) return;
    for (const store of [localStorage, sessionStorage]) {
      for (const key of Object.keys(store)) if (key.startsWith("showfit:")) store.removeItem(key);
    }
  });
})();
