// Text to cells and back, for the grid. Only the server reads values: the patterns here just point out likely slips,
// and tell a block of cells from a layout that is left to the server.
window.showfitCells = (() => {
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
  // 5 kg and 800m are numbers to the server, but 4o and 1l are more likely slips for 40 and 11.
  const UNIT = /(?<=\d)(?: ?(?:[kcmµμn]?(?:m|g|s|L|mol|Hz|Pa)|min|°[CF]?|[kKMh])| [\p{L}/²³]{1,5})$/u;
  const isSlip = (cell) => isWord(cell) && !isValue(cell.trim().replace(UNIT, ""));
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

  // Whether a whole table starts with one row of names, or none: no title, row of units or names that are numbers.
  function startsPlainly([first, ...rest]) {
    if (!rest.some((row) => row.some(isValue))) return true;
    if (!first.some(isValue)) {
      return first.length >= widthOf(rest) && first.slice(1).every((name) => name) && rest[0].some(isValue);
    }
    const holdsValues = (column) => rest.filter((row) => isValue(row[column] ?? "")).length * 2 > rest.length;
    const runsAlongRows = first.length > rest.length + 2 && [first, ...rest].every(([label]) => isWord(label));
    return !runsAlongRows && !first.some((cell, column) => isWord(cell) && holdsValues(column));
  }

  return { isValue, isSlip, isFilled, untilLastFilled, widthOf, split, join, cellsOf, startsPlainly };
})();
