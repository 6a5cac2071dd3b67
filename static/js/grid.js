// The typing grid. `rows` holds the text of every cell, names first; the textarea carries it to the server as
// tab-separated text.
(() => {
  const { isValue, isSlip, isFilled, untilLastFilled, widthOf, split, join, cellsOf, startsPlainly } = showfitCells;
  const MAX_ROWS = 500, MAX_COLUMNS = 20, FRESH_ROWS = 6;
  const MAX_TEXT = 500_000; // characters; showing or splitting more would stall the page
  const TOO_LARGE = `The grid holds ${MAX_ROWS} rows and ${MAX_COLUMNS} columns.`;

  const live = new WeakSet(); // A page that changes in place keeps its grid.

  function setUp(grid) {
    if (live.has(grid)) return;
    live.add(grid);
    const part = (name) => grid.querySelector(`.grid-${name}`);
    const tool = (name) => grid.querySelector(`[data-tool="${name}"]`);
    const [textarea, table, sign] = [grid.querySelector("textarea"), grid.querySelector("table"), part("sign")];
    const say = (message) => (part("status").textContent = message);
    const { form } = textarea;
    const isList = "list" in grid.dataset; // of samples: it starts without names, and words are no fault in it
    const fresh = isList ? "\t\t" : "x\ty";
    const leftOut = grid.dataset.leftOut.split(" ").filter(Boolean).map(Number);
    let rows = null; // null while the textarea holds text that the grid cannot show
    let origins; // the number that each row and column had in the saved data, from 1; rows[0] is the names' row
    let pasted = ""; // a whole table as it was pasted, until a cell is changed
    let inputs = [];
    let faults = []; // a list of sentences a column
    let undoTo;
    let lastRow = 1; // where the cursor last was
    let runStart = null; // the column in which a run of Tabs began, where Enter returns

    const contents = () => (rows ? join(untilLastFilled(rows)) : textarea.value);
    const snapshot = () => ({ text: contents(), origins: structuredClone(origins), pasted });
    const isLeftOut = (row) => leftOut.includes(origins.rows[row]);
    const hasData = () => rows.slice(1).some(isFilled);
    const nameOf = (column) => rows[0][column].trim() || `Column ${column + 1}`;
    const labelOf = (row, column) =>
      row ? `${nameOf(column)}, row ${row}${isLeftOut(row) ? " (left out)" : ""}` : `Name of column ${column + 1}`;
    const placeOf = (input) => [Number(input.dataset.row), Number(input.dataset.column)];
    const focus = (row, column) => (inputs[row]?.[column]?.focus(), inputs[row]?.[column]?.select());
    const keypad = () => (tool("letters").ariaPressed === "true" ? "text" : "decimal");

    function sync() {
      if (rows) textarea.value = hasData() ? contents() : "";
      form.elements.origins.value = JSON.stringify({ rows: origins.rows.slice(1), columns: origins.columns });
      form.elements.pasted.value = pasted;
      tool("insert").hidden = tool("delete").hidden = !rows || !hasData();
    }

    function save() {
      sync();
      if (showfitDrafts.write(form, snapshot())) return;
      say(`${part("status").textContent.split("\n")[0]}\nThis browser cannot keep a draft, so do not reload.`.trim());
    }

    function moveTo(row) {
      lastRow = row;
      tool("insert").textContent = `Insert above row ${row}`;
      tool("delete").textContent = `Delete row ${row}`;
    }

    function addRow(section, label, contentOf) {
      const line = section.appendChild(document.createElement("tr"));
      line.insertCell().append(label);
      return rows[0].map((_, column) => line.insertCell().appendChild(contentOf(column)));
    }

    function drawRow(row) {
      rows[row] ??= rows[0].map(() => "");
      const inputMode = row ? keypad() : "text";
      inputs[row] = addRow(row ? table.tBodies[0] : table.tHead, row || "", (column) => {
        const input = document.createElement("input");
        Object.assign(input, { inputMode, enterKeyHint: "enter", autocomplete: "off", spellcheck: false });
        Object.assign(input, { value: rows[row][column], ariaLabel: labelOf(row, column) });
        Object.assign(input.dataset, { row, column });
        if (!row) input.placeholder = isList ? "Heading" : `Column ${column + 1}`;
        return input;
      });
      inputs[row][0].closest("tr").classList.toggle("left-out", isLeftOut(row));
    }

    function removeButton(column) {
      const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet" });
      Object.assign(button.dataset, { tool: "remove", column });
      return Object.assign(button, { textContent: "Remove", ariaLabel: `Remove column ${column + 1}` });
    }

    // One blank row always follows the data. Tab runs off the end of it, so the grid is no keyboard trap.
    function grow(last = untilLastFilled(rows).length) {
      while (inputs.length <= Math.min(Math.max(last, FRESH_ROWS), MAX_ROWS)) drawRow(inputs.length);
    }

    function check(column, typingIn) {
      const cells = rows.map((row, each) => (each === typingIn ? "" : row[column]));
      const words = cells.flatMap((cell, row) => (row && !isList && isSlip(cell) ? [row] : []));
      const bad = cells.slice(1).filter(isValue).length >= words.length ? words : [];
      inputs.forEach((line, row) => mark(line[column], bad.includes(row)));
      const fault = (row) => `${labelOf(row, column)}: “${cells[row].slice(0, 30)}” is not a number or a date.`;
      faults[column] = bad.map(fault);
      const all = faults.flat();
      const shown = all.length > 3 ? [...all.slice(0, 2), `${all.length - 2} more cells are marked.`] : all;
      if (part("faults").textContent !== shown.join("\n")) part("faults").textContent = shown.join("\n");
    }

    function mark(input, bad) {
      input.ariaInvalid = bad ? "true" : null;
      if (bad) input.setAttribute("aria-describedby", "grid-faults");
      else input.removeAttribute("aria-describedby");
    }

    function draw() {
      [inputs, faults, part("faults").textContent] = [[], [], ""];
      table.replaceChildren(document.createElement("thead"), document.createElement("tbody"));
      const huge = !rows && textarea.value.length > MAX_TEXT / 10;
      part("text").hidden = Boolean(rows) || huge;
      part("preview").hidden = !huge;
      part("preview").textContent = huge ? `${textarea.value.slice(0, 2000).trim().split("\n", 6).join("\n")}\n…` : "";
      part("sheet").hidden = part("hint").hidden = tool("add").hidden = tool("letters").hidden = !rows;
      const announce = (head) =>
        grid.dispatchEvent(new CustomEvent("showfit:grid", { bubbles: true, detail: { head, width: rows?.[0].length, origins: origins.columns } }));
      if (!rows) sync(), announce(null);
      if (!rows) return say("This does not suit the grid, so it is kept as text. All of it will be read.");
      const width = Math.max(widthOf(rows), 2);
      rows = untilLastFilled(rows).map((row) => Array.from({ length: width }, (_, column) => row[column] ?? ""));
      table.style.setProperty("--columns", width);
      if (width > 2) addRow(table.tHead, "", removeButton);
      announce(table.tHead);
      grow();
      moveTo(Math.min(lastRow, inputs.length - 1));
      rows[0].forEach((_, column) => check(column));
      sync();
    }

    function load({ text, ...known }) {
      [origins, pasted] = [known.origins ?? { rows: [], columns: [] }, known.pasted ?? ""];
      const cells = text.length > MAX_TEXT ? null : split(text.trim() ? text : fresh, "\t");
      const fits = cells?.[0].length > 1 && cells.length <= MAX_ROWS + 1 && widthOf(cells) <= MAX_COLUMNS;
      rows = fits ? cells : null;
      part("text").hidden = true; // until draw() has seen that it is short enough to lay out
      textarea.value = text;
    }

    // Anything that can overwrite more than one cell goes through here, and so can be undone.
    function change(message, edit) {
      undoTo = snapshot();
      pasted = "";
      edit();
      say(message);
      draw();
      save();
      [tool("undo").hidden, tool("split").hidden, tool("trim").hidden] = [false, true, true];
    }

    function paste(text, row, column) {
      const cells = text.length > MAX_TEXT ? null : cellsOf(text);
      const named = cells && !cells[0].some(isValue) && (row === 0 || cells.some((line) => line.some(isValue)));
      const top = row > 1 ? row : Number(!named);
      const filled = untilLastFilled(rows).length;
      const across = cells && column === 0 && widthOf(cells) >= (hasData() ? rows[0].length : 2);
      // A new list of samples takes the place of the last, whose roles and leftover cells would mislead.
      const isNewList = isList && cells?.length > 1 && widthOf(cells) > 1 && column === 0 && row <= 1;
      const whole = isNewList || (across && row <= 1 && cells.length > 1);
      const fits = cells && top + cells.length <= MAX_ROWS + 1 && column + widthOf(cells) <= MAX_COLUMNS;
      if (!fits || (whole && !startsPlainly(cells))) {
        const why = cells || text.length > MAX_TEXT ? TOO_LARGE : "That is not a block of cells.";
        if (hasData() && !fits && !(isList && row <= 1 && column === 0)) return say(`Nothing was pasted. ${why} Clear the grid and paste again to have it read as text.`);
        // A tab in the first line is what marks the grid's own text, whose first row is always names.
        change("", () => load({ text: text.includes("\t") ? `\n${text}` : text }));
        return (part("text").hidden ? tool("clear") : textarea).focus();
      }
      const replaces = whole && (isNewList || named || (!hasData() && join([rows[0]]) === fresh));
      const count = cells.length - Number(top === 0), end = top + cells.length;
      const remaining = whole && !replaces ? filled - end : 0;
      const below = remaining > 0 ? ` The ${remaining === 1 ? "row" : `${remaining} rows`} below will be ${isList ? "used" : "fitted"} too.` : "";
      change(`Pasted ${count} ${count === 1 ? "row" : "rows"}.${below}`, () => {
        if (replaces) load({ text: "", pasted: text });
        while (rows.length < end) rows.push([]);
        cells.forEach((line, down) => line.forEach((cell, along) => (rows[top + down][column + along] = cell)));
        if (across) cells.forEach((_, down) => (origins.rows[top + down] = null));
      });
      tool("trim").hidden = !below;
      tools.trim = () => (change("Removed the rows below.", () => (rows.length = origins.rows.length = end)), tool("undo").focus());
      focus(Math.max(top, 1), column);
      // "1,5" over "2,7" is a column of decimals or two columns, and only the user knows which.
      if (!cells.every((line) => line.length === 1 && line[0].includes(",") && isValue(line[0]))) return;
      tool("split").hidden = false;
      tools.split = () => (tools.undo(), paste(join(split(text, ",")), row, column));
    }

    const tools = {
      add() {
        if (rows[0].length === MAX_COLUMNS) return say(TOO_LARGE);
        change("", () => rows[0].push(isList ? "" : `x${rows[0].length}`));
        focus(0, rows[0].length - 1);
      },
      remove({ dataset }) {
        const column = Number(dataset.column);
        change(`Removed ${nameOf(column)}.`, () => [...rows, origins.columns].forEach((row) => row.splice(column, 1)));
        tool("undo").focus();
      },
      insert() {
        if (untilLastFilled(rows).length > MAX_ROWS) return say(TOO_LARGE);
        change("", () => (rows.splice(lastRow, 0, []), origins.rows.splice(lastRow, 0, null)));
        focus(lastRow, 0);
      },
      delete() {
        change(`Deleted row ${lastRow}.`, () => [rows, origins.rows].forEach((list) => list.splice(lastRow, 1)));
        tool("undo").focus();
      },
      clear: () => change("Cleared.", () => load({ text: "" })),
      undo() {
        const earlier = undoTo;
        change("Undone.", () => load(earlier));
        tool("undo").hidden = true;
        tool("clear").focus();
      },
      letters(button) {
        button.ariaPressed = String(button.ariaPressed !== "true");
        inputs.slice(1).flat().forEach((input) => (input.inputMode = keypad()));
      },
      sign() {
        const input = sign.previousElementSibling;
        input.value = /^[-−]/.test(input.value) ? input.value.slice(1) : `-${input.value}`;
        input.dispatchEvent(new Event("input", { bubbles: true }));
      },
    };

    const onCell = (type, handle) =>
      table.addEventListener(type, (event) => event.target.matches("input") && handle(event, ...placeOf(event.target)));

    onCell("input", ({ target }, row, column) => {
      [rows[row][column], pasted] = [target.value, ""];
      if (target.ariaInvalid) check(column, row); // half-typed text is not judged
      tool("undo").hidden = tool("split").hidden = tool("trim").hidden = true;
      say(row === MAX_ROWS ? TOO_LARGE : "");
      grow();
      save();
    });
    onCell("focusin", ({ target }, row) => row && (moveTo(row), target.after(Object.assign(sign, { hidden: false }))));
    onCell("focusout", ({ target, relatedTarget }, row, column) => {
      if (inputs[row]?.[column] !== target) return; // the sheet is being redrawn
      if (row === 0) inputs.forEach((line, each) => (line[column].ariaLabel = labelOf(each, column)));
      if (relatedTarget?.type !== "submit") check(column); // a new message would move the button from under the click
    });
    onCell("pointerdown", () => (runStart = null));
    onCell("paste", (event, row, column) => {
      const text = event.clipboardData.getData("text/plain");
      if (!/[\t\r\n]/.test(text.trim())) return;
      event.preventDefault();
      paste(text, row, column);
    });
    onCell("keydown", (event, row, column) => {
      const { key, shiftKey, target } = event;
      if (event.isComposing || event.altKey || event.ctrlKey || event.metaKey) return;
      if (key === "Tab") runStart = shiftKey || column === rows[0].length - 1 ? null : (runStart ?? column);
      if (key === "Escape") tool("add").focus();
      if (key === "F2") target.setSelectionRange(target.value.length, target.value.length);
      if (shiftKey && key !== "Enter") return;
      const next = {
        Enter: shiftKey ? [row - 1, column] : [row + 1, runStart ?? column],
        ArrowUp: [row - 1, column],
        ArrowDown: [row + 1, column],
        ArrowLeft: target.selectionStart === 0 && inputs[row][column - 1] && [row, column - 1],
        ArrowRight: target.selectionEnd === target.value.length && inputs[row][column + 1] && [row, column + 1],
      }[key];
      if (!next) return;
      event.preventDefault();
      runStart = null;
      grow(next[0]);
      focus(...next);
    });
    sign.addEventListener("pointerdown", (event) => event.preventDefault()); // keeps the phone's keyboard up
    grid.addEventListener("click", ({ target }) => tools[target.dataset.tool]?.(target));
    textarea.addEventListener("input", save);
    form.addEventListener("submit", () => grid.isConnected && save());

    load({ text: textarea.value });
    if (rows && "saved" in grid.dataset) {
      origins = { rows: rows.map((_, row) => row), columns: rows[0].map((_, column) => column + 1) };
    }
    const [saved, draft] = [snapshot(), showfitDrafts.read(form)];
    if (draft) load(draft);
    if (draft && "saved" in grid.dataset && !isList && draft.text !== saved.text) {
      [undoTo, tool("undo").hidden] = [saved, false];
      say("Your changes to this data are back.");
    }
    part("tools").hidden = false;
    draw();
  }

  htmx.onLoad((root) => root.querySelectorAll(".grid").forEach(setUp));
})();
