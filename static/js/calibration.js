// The calibration pages: a role above each column of unknowns, results that know they are out of date, and the
// dialog that leaves a standard out. Each page is one form, #bench.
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
    else byId("found").classList.add("changed");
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
