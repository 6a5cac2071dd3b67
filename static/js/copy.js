// Copy buttons: data-copy holds the text; data-copy-table names a table, which pastes as a table.
// Where the page shows only some of its rows, data-copy-from is the address of the whole table.
// data-copy-html is what a word processor gets in its place.
(() => {
  const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
  const fetched = new WeakMap(); // a button -> its whole table
  let clearStatus;

  // A figure in the spelling that a spreadsheet reads as a number; undefined for any other text.
  function asNumber(text) {
    const plain = (power) => [...power].map((sign) => "0123456789-"[SUPERSCRIPTS.indexOf(sign)]).join("");
    const number = text.replace(/ × 10([⁰¹²³⁴-⁹⁻]+)$/, (_, power) => `e${plain(power)}`).replace(/^−/, "-");
    return /^[-+]?[\d.,]+(e-?\d+)?%?$/.test(number) ? number : undefined;
  }

  function textOf(cell) {
    const copy = cell.cloneNode(true);
    for (const control of copy.querySelectorAll("button, form, annotation, .no-print")) control.remove();
    return copy.textContent.replace(/\s+/g, " ").trim();
  }

  function tableAsClipboard(source) {
    const table = Object.assign(document.createElement("table"), { border: 1 });
    table.style.borderCollapse = "collapse";
    const lines = [...source.rows].map((row) => {
      const copy = table.insertRow();
      const cells = [...row.cells].filter((cell) => !cell.matches(".no-print"));
      return cells.map((cell) => {
        const text = textOf(cell);
        const textContent = asNumber(text) ?? text;
        const made = Object.assign(document.createElement(cell.localName), { textContent, colSpan: cell.colSpan });
        copy.append(made);
        // What a spreadsheet would run as a formula is marked as text: by Excel's cell format, or by an apostrophe.
        const isFormula = /^[=+\-@]/.test(text) && !asNumber(text);
        if (isFormula) made.setAttribute("style", "mso-number-format:'\\@'");
        const safe = isFormula ? `'${text}` : textContent;
        return (safe.includes('"') ? `"${safe.replaceAll('"', '""')}"` : safe) + "\t".repeat(cell.colSpan - 1);
      });
    });
    return { "text/html": table.outerHTML, "text/plain": lines.map((cells) => cells.join("\t")).join("\n") };
  }

  // Unlike navigator.clipboard, the copy event also works on a site served over plain http.
  function write(formats, button) {
    const fill = (event) => {
      for (const [type, content] of Object.entries(formats)) event.clipboardData.setData(type, content);
      event.preventDefault();
    };
    // Older Safari refuses to copy unless something is selected.
    const selected = Object.assign(document.createElement("textarea"), { className: "to-copy", readOnly: true, value: " " });
    button.after(selected);
    selected.focus({ preventScroll: true });
    selected.setSelectionRange(0, 1);
    document.addEventListener("copy", fill);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    selected.remove();
    button.focus({ preventScroll: true });
    return copied;
  }

  function say(message) {
    const status = document.getElementById("status");
    status.textContent = message;
    clearTimeout(clearStatus);
    clearStatus = setTimeout(() => status.replaceChildren(), 4000);
  }

  async function fetchTable(button) {
    const answer = await fetch(button.dataset.copyFrom);
    if (!answer.ok) throw new Error(answer.statusText);
    fetched.set(button, new DOMParser().parseFromString(await answer.text(), "text/html").querySelector("table"));
  }

  document.addEventListener("click", async ({ target }) => {
    const button = target.closest("button[data-copy], button[data-copy-table]");
    if (!button) return;
    const { copy, copyTable, copyFrom, copyHtml } = button.dataset;
    let refused = "The browser did not allow copying. Select the text and copy it.";
    if (copyFrom && !fetched.has(button)) {
      try {
        await fetchTable(button);
      } catch {
        return say("The rows could not be fetched, so nothing was copied. Try again.");
      }
      refused = "The rows are ready. Press Copy again."; // A browser may copy only straight after a click.
    }
    const table = copyTable && (fetched.get(button) ?? document.querySelector(copyTable));
    const rows = table && table.querySelectorAll("tbody tr").length;
    const done = table ? `Table copied: ${rows.toLocaleString("en")} ${rows === 1 ? "row" : "rows"}.` : "Copied.";
    const formats = table ? tableAsClipboard(table) : { "text/plain": copy };
    if (copyHtml) formats["text/html"] = copyHtml;
    say(write(formats, button) ? done : refused);
  });
})();
