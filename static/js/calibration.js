// The calibration pages: a role above each column of unknowns, results that know they are out of date, a draft of
// what is typed, and the dialog that leaves a standard out. Each page is one form, #bench.
(() => {
  const byId = (id) => document.getElementById(id);
  const on = (name, listener, options) => document.addEventListener(name, listener, options);
  const lists = new WeakMap(); // a grid's box -> its lists of roles, in the order that `origins` counts columns

  // A list follows its column through removal and Undo. A pasted table has new columns, and so new lists.
  on("showfit:grid", ({ target, detail: { head, width, origins } }) => {
    const box = target.closest("#unknowns-grid");
    if (!box) return;
    const [served, isFirst] = [box.querySelector(".roles"), !lists.has(box)];
    if (isFirst) lists.set(box, [...served.querySelectorAll("select")]);
    else byId("found").classList.add("changed"), queueMicrotask(keepDraft); // after the grid has written its part
    if (head || !isFirst) served.replaceChildren();
    if (!head) return;
    const [known, row] = [lists.get(box), head.insertRow(0)];
    row.insertCell();
    for (let column = 0; column < width; column++) {
      if (!known[origins[column] - 1]) origins[column] = known.push(box.querySelector("template").content.firstElementChild.cloneNode(true));
      const list = row.insertCell().appendChild(known[origins[column] - 1]);
      list.ariaLabel = `What column ${column + 1} holds`;
    }
  });
  on("input", ({ target }) => target.closest("#unknowns-grid") && byId("found").classList.add("changed"));

  // Sending a form ends its draft, but this one stores nothing until it is saved. So each answer starts the draft anew.
  // It holds the grid's cells, and beside them the roles and the report's particulars.
  const roles = () => [...document.querySelectorAll("#unknowns-grid select")];
  const particulars = () => [...document.querySelectorAll(".particulars input")];
  function keepDraft() {
    const form = byId("bench");
    if (!form) return;
    const valuesOf = (controls) => controls.map(({ value }) => value);
    const draft = { text: form.elements.unknowns?.value ?? "", ...showfitDrafts.read(form), result: undefined, beside: form.dataset.analysis };
    showfitDrafts.write(form, { ...draft, roles: valuesOf(roles()), particulars: valuesOf(particulars()) });
  }
  htmx.onLoad((root) => {
    const form = root.querySelector("#bench");
    if (!form) return;
    const draft = showfitDrafts.read(form);
    roles().forEach((list, at) => draft?.roles && (list.value = draft.roles[at] ?? ""));
    particulars().forEach((input, at) => (input.value = draft?.particulars?.[at] ?? input.value));
    if (form.elements.unknowns?.value || particulars().some(({ value }) => value)) keepDraft();
  });
  on("input", ({ target }) => target.closest("#unknowns-grid, .particulars") && keepDraft());
  on("submit", ({ target }) => target.id === "bench" && keepDraft());

  // The grid keeps text that it cannot split, which the server then lays out in it.
  on("paste", ({ target }) => {
    const box = byId("unknowns-grid");
    if (box?.contains(target) && target.matches("input")) {
      setTimeout(() => box.querySelector(".grid-sheet").hidden && byId("bench").requestSubmit(byId("measure")));
    }
  }, true);

  // htmx would try to show the file.
  on("submit", (event) => event.submitter?.matches("[data-download]") && event.stopPropagation(), true);

  on("showfit:point", ({ target }) => {
    const dialog = byId("bench")?.querySelector("#point");
    if (!dialog) return;
    const [button, reason] = [dialog.querySelector("[data-row]"), dialog.querySelector("[data-reason]")];
    const curve = target.closest("[data-curve]").dataset.curve;
    reason.parentNode.hidden = button.name === "include";
    [button.name, reason.name] = [button.name + curve, `exclude_reason${curve}`];
    dialog.onclose = () => (reason.value = "");
    reason.onkeydown = (event) => event.key === "Enter" && (event.preventDefault(), button.click());
  });
})();
