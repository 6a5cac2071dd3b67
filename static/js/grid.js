// The typing grid. `rows` holds the text of every cell, names first; the textarea carries it to the server as
// tab-separated text. Only the server reads values: the patterns here just point out likely slips.
(() => {
  const MAX_ROWS = 500, MAX_COLUMNS = 20, FRESH_ROWS = 6;
  const MAX_TEXT = 500_000; // characters; showing or splitting more would stall the page
  const DRAFT = "showfit:grid";
  const TOO_LARGE = `The grid holds ${MAX_ROWS} rows and ${MAX_COLUMNS} columns.`;

  const ORNAMENT = /[A-Z]{0,2}\p{Sc}|\b(?:[A-Z]{3}|kr\.?|Kč|zł)|[%‰()]|[*†‡]+$|\[\w+\]$/gu;
  const NUMBER = /^(?=.*\d)[-+]?\s*(\d{1,3}([,.]\d\d)*([,.'’ ]\d{3})+|\d*)([.,]\d*)?(e[-+]?\d+)?$/i;
  const DATE =
    /^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d)|\d{4}[-/]\d\d|\d\d?\/\d{4}|\d\d?:\d\d)(?![\d,])/;
  const MONTHS =
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep|oct(ober)?|(sept|nov|dec)(ember)?";
  const NAMED_DATE = new RegExp(`^(?=.*\\d\\d).*(?<![a-z])(${MONTHS}|q[1-4])(?![a-z])`, "i");
  const MISSING = /^(|n\/?a|nan|null|none|missing|[-–—.?]+|#.+)$/i;

  function isValue(cell) {
    const text = cell.normalize("NFKC").replace(/[−–]/g, "-").trim();
    if (text.length > 40) return false;
    return NUMBER.test(text.replace(ORNAMENT, "").trim()) || DATE.test(text) || NAMED_DATE.test(text);
  }
  const isWord = (cell) => !MISSING.test(cell.trim()) && !isValue(cell);
  const isFilled = (row) => row.some((cell) => cell.trim());
  const untilLastFilled = (rows) => rows.slice(0, Math.max(rows.findLastIndex(isFilled), 0) + 1);
  const widthOf = (rows) => rows.reduce((most, row) => Math.max(most, row.length), 0);

  function split(text, separator) {
    const field = new RegExp(`(?: *"((?:[^"]|"")*)"|([^${separator}\\n]*))(${separator}|\\n)`, "gy");
    const rows = [[]];
    for (const [, quoted, plain, end] of `${text.replace(/\r\n?/g, "\n")}\n`.matchAll(field)) {
      rows.at(-1).push(quoted?.replaceAll('""', '"') ?? plain.trim());
      if (end === "\n") rows.push([]);
    }
    return untilLastFilled(rows);
  }
  const quote = (cell) => (/["\t\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const join = (rows) => rows.map((row) => row.map(quote).join("\t")).join("\n");

  // The cells of some text, or null for a layout that is better left to the server's reader.
  function cellsOf(text) {
    const lines = split(text, "\t");
    if (text.includes("\t") || lines.every(([line]) => !isWord(line))) return lines;
    const isTable = (rows) =>
      rows.every((row) => row.length === rows[0].length) &&
      rows[0].length > 1 && rows.length >= Math.min(rows[0].length, 3) && rows.at(-1).some(isValue);
    const holdsSeveral = ([line]) => isWord(line) && /\d[,;|\s]+[-.]?\d|\|/.test(line);
    return [split(text, ";"), split(text, ",")].find(isTable) ?? (lines.some(holdsSeveral) ? null : lines);
  }

  function setUp(grid) {
    const part = (name) => grid.querySelector(`.grid-${name}`);
    const tool = (name) => grid.querySelector(`[data-tool="${name}"]`);
    const [textarea, table, sign] = [grid.querySelector("textarea"), grid.querySelector("table"), part("sign")];
    const say = (message) => (part("status").textContent = message);
    let served = textarea.value;
    let rows = null; // null while the textarea holds text that the grid cannot show
    let inputs = [];
    let faults = []; // a list of sentences a column
    let undoTo = "";
    let runStart = null; // the column in which a run of Tabs began, where Enter returns

    const contents = () => (rows ? join(untilLastFilled(rows)) : textarea.value);
    const hasData = () => rows.slice(1).some(isFilled);
    const nameOf = (column) => rows[0][column].trim() || `Column ${column + 1}`;
    const labelOf = (row, column) => (row ? `${nameOf(column)}, row ${row}` : `Name of column ${column + 1}`);
    const placeOf = (input) => [Number(input.dataset.row), Number(input.dataset.column)];
    const focus = (row, column) => (inputs[row]?.[column]?.focus(), inputs[row]?.[column]?.select());
    const keypad = () => (tool("letters").ariaPressed === "true" ? "text" : "decimal");

    function sync() {
      if (rows) textarea.value = hasData() ? contents() : "";
    }

    function save() {
      sync();
      try {
        localStorage.removeItem(DRAFT); // first, so that a failed write leaves no stale draft behind
        localStorage.setItem(DRAFT, JSON.stringify({ served, text: contents() }));
      } catch {
        say(`${part("status").textContent.split("\n")[0]}\nThis browser cannot keep a draft, so do not reload.`.trim());
      }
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
        if (!row) input.placeholder = `Column ${column + 1}`;
        return input;
      });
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
      const words = cells.flatMap((cell, row) => (row && isWord(cell) ? [row] : []));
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
      if (!rows) return say("This does not suit the grid, so it is kept as text. All of it will be read.");
      const width = Math.max(widthOf(rows), 2);
      rows = untilLastFilled(rows).map((row) => Array.from({ length: width }, (_, column) => row[column] ?? ""));
      table.style.setProperty("--columns", width);
      if (width > 2) addRow(table.tHead, "", removeButton);
      grow();
      rows[0].forEach((_, column) => check(column));
      sync();
    }

    function load(text) {
      const cells = text.length > MAX_TEXT ? null : split(text.trim() ? text : "x\ty", "\t");
      const fits = cells?.[0].length > 1 && cells.length <= MAX_ROWS + 1 && widthOf(cells) <= MAX_COLUMNS;
      rows = fits ? cells : null;
      part("text").hidden = true; // until draw() has seen that it is short enough to lay out
      textarea.value = text;
    }

    // Anything that can overwrite more than one cell goes through here, and so can be undone.
    function change(message, edit) {
      undoTo = contents();
      edit();
      say(message);
      draw();
      save();
      [tool("undo").hidden, tool("split").hidden] = [false, true];
    }

    function paste(text, row, column) {
      const cells = text.length > MAX_TEXT ? null : cellsOf(text);
      const named = cells && !cells[0].some(isValue) && (row === 0 || cells.some((line) => line.some(isValue)));
      const top = row > 1 ? row : Number(!named);
      if (!cells || top + cells.length > MAX_ROWS + 1 || column + widthOf(cells) > MAX_COLUMNS) {
        const why = cells || text.length > MAX_TEXT ? TOO_LARGE : "That is not a block of cells.";
        if (hasData()) return say(`Nothing was pasted. ${why} Clear the grid and paste again to have it read as text.`);
        // A tab in the first line is what marks the grid's own text, whose first row is always names.
        change("", () => load(text.includes("\t") ? `\n${text}` : text));
        return (part("text").hidden ? tool("clear") : textarea).focus();
      }
      const count = cells.length - Number(top === 0);
      change(`Pasted ${count} ${count === 1 ? "row" : "rows"}.`, () => {
        while (rows.length < top + cells.length) rows.push([]);
        cells.forEach((line, down) => line.forEach((cell, across) => (rows[top + down][column + across] = cell)));
      });
      focus(Math.max(top, 1), column);
      // "1,5" over "2,7" is a column of decimals or two columns, and only the user knows which.
      if (!cells.every((line) => line.length === 1 && line[0].includes(",") && isValue(line[0]))) return;
      tool("split").hidden = false;
      tools.split = () => (tools.undo(), paste(join(split(text, ",")), row, column));
    }

    const tools = {
      add() {
        if (rows[0].length === MAX_COLUMNS) return say(TOO_LARGE);
        change("", () => rows[0].push(`x${rows[0].length}`));
        focus(0, rows[0].length - 1);
      },
      remove({ dataset }) {
        const column = Number(dataset.column);
        change(`Removed ${nameOf(column)}.`, () => rows.forEach((row) => row.splice(column, 1)));
        tool("undo").focus();
      },
      clear: () => change("Cleared.", () => load("")),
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
      rows[row][column] = target.value;
      if (target.ariaInvalid) check(column, row); // half-typed text is not judged
      tool("undo").hidden = tool("split").hidden = true;
      say(row === MAX_ROWS ? TOO_LARGE : "");
      grow();
      save();
    });
    onCell("focusin", ({ target }, row) => row && target.after(Object.assign(sign, { hidden: false })));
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
    // Once sent, the draft is no longer an edit of the served data, and reopening that data must show it as saved.
    textarea.form.addEventListener("submit", () => ((served = ""), save()));

    const draft = storedDraft();
    const resumed = draft && (!served || draft.served === served);
    load(resumed ? draft.text : served);
    if (resumed && served && draft.text !== served) {
      [undoTo, tool("undo").hidden] = [served, false];
      say("Your unsent changes to this data are back.");
    }
    part("tools").hidden = false;
    draw();
  }

  function storedDraft() {
    try {
      return JSON.parse(localStorage.getItem(DRAFT));
    } catch {
      return null; // storage is switched off
    }
  }

  htmx.onLoad((root) => root.querySelectorAll(".grid").forEach(setUp));
})();
