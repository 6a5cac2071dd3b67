// Copy buttons: data-copy holds the text; data-copy-table names a table, which pastes as a table.
(() => {
  const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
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
