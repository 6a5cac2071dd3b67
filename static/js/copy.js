// Copy buttons: data-copy holds the text; data-copy-table names a table, which pastes as a table.
(() => {
  const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
  let clearStatus;

  // Figures become numbers that a spreadsheet reads, and text that it would run as a formula stays text.
  function forSpreadsheet(text) {
    const number = text
      .replace(/ × 10([⁰¹²³⁴-⁹⁻]+)$/, (_, power) => `e${[...power].map((sign) => "0123456789-"[SUPERSCRIPTS.indexOf(sign)]).join("")}`)
      .replace(/^−/, "-");
    if (/^[-+]?[\d.,]+(e-?\d+)?%?$/.test(number)) return number;
    const safe = /^[=+\-@]/.test(text) ? `'${text}` : text;
    return safe.includes('"') ? `"${safe.replaceAll('"', '""')}"` : safe;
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
        const textContent = textOf(cell);
        const made = Object.assign(document.createElement(cell.localName), { textContent, colSpan: cell.colSpan });
        // Spreadsheets prefer the HTML, and take this as the cell's "Text" format.
        if (forSpreadsheet(textContent).match(/^"?'/)) made.setAttribute("style", "mso-number-format:'\\@'");
        copy.append(made);
        return forSpreadsheet(textContent) + "\t".repeat(cell.colSpan - 1);
      });
    });
    return { "text/html": table.outerHTML, "text/plain": lines.map((cells) => cells.join("\t")).join("\n") };
  }

  // Unlike navigator.clipboard, the copy event also works on a site served over plain http.
  function write(formats) {
    const fill = (event) => {
      for (const [type, content] of Object.entries(formats)) event.clipboardData.setData(type, content);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    return copied;
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button[data-copy], button[data-copy-table]");
    if (!button) return;
    const { copy, copyTable } = button.dataset;
    const formats = copyTable ? tableAsClipboard(document.querySelector(copyTable)) : { "text/plain": copy };
    const status = document.getElementById("status");
    const done = copyTable ? "Table copied." : "Copied.";
    status.textContent = write(formats) ? done : "The browser did not allow copying. Select the text and copy it.";
    clearTimeout(clearStatus);
    clearStatus = setTimeout(() => status.replaceChildren(), 4000);
  });
})();
