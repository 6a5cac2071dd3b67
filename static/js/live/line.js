// Least squares in doubles, and its figures as the server writes them. A point is [x, y].

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const heightAt = ({ through: [x, y], slope }, at) => y + slope * (at - x);
export const sumOfSquares = (points, line) => sum(points.map(([x, y]) => (y - heightAt(line, x)) ** 2));
const exponentOf = (value) => Number(value.toExponential(9).split("e")[1]);

// Counting from the first value gives equal values their own mean exactly.
export const mean = (values) => values[0] + sum(values.map((value) => value - values[0])) / values.length;
export const spread = (values, centre = mean(values)) =>
  Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));

// null where there is no line. A figure that does not exist is null too.
export function fit(points) {
  const n = points.length, [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [meanX, meanY] = [mean(xs), mean(ys)];
  const sxx = sum(xs.map((x) => (x - meanX) ** 2)), syy = sum(ys.map((y) => (y - meanY) ** 2));
  if (!sxx) return null;
  const sxy = sum(points.map(([x, y]) => (x - meanX) * (y - meanY)));
  // What is no larger than the rounding of the points themselves is the 0 that exact arithmetic would give.
  const [sizeX, sizeY] = [xs, ys].map((values) => Math.max(...values.map(Math.abs)));
  const noise = 4 * Number.EPSILON * (sizeY + sizeX * Math.sqrt(syy / sxx)), spreadX = Math.sqrt(sxx / n);
  const cleaned = (value, least) => (Math.abs(value) > least ? value : 0);
  const slope = cleaned(sxy / sxx, noise / spreadX), line = { through: [meanX, meanY], slope };
  const squares = cleaned(sumOfSquares(points, line), n * noise ** 2);
  const residualSd = n > 2 ? Math.sqrt(squares / (n - 2)) : null;
  return {
    ...line, n, squares, residualSd,
    intercept: cleaned(meanY - slope * meanX, noise * (1 + Math.abs(meanX) / spreadX)),
    r: syy ? (squares ? slope * Math.sqrt(sxx / syy) : Math.sign(slope)) : null,
    standardError: n > 2 ? residualSd / Math.sqrt(sxx) : null,
    sizes: [Math.hypot(meanX, spreadX), Math.sqrt(syy / n)],
  };
}

// The same x, with normal errors about the line that are as large as the residuals suggest.
export function sample(points, line, random = Math.random) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return points.map(([x]) => [x, heightAt(line, x) + line.residualSd * normal()]);
}

const formats = {}; // Making one takes longer than drawing a point.
export function figure(value, digits = 4) {
  if (value === null) return "—";
  const exponent = exponentOf(value), isPlain = exponent >= -5 && exponent < 15;
  const maximumSignificantDigits = Math.min(isPlain ? Math.max(digits, exponent + 1) : digits, 15);
  const style = { maximumSignificantDigits, useGrouping: exponent > 3, notation: isPlain ? "standard" : "scientific" };
  const raised = (power) => power.replace(/./g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[sign] ?? "⁻");
  const format = (formats[Object.values(style)] ??= new Intl.NumberFormat("en", style));
  const text = format.format(Number(value.toPrecision(15)));
  return text.replace(/E(.+)/, (_, power) => ` × 10${raised(power)}`).replace("-", "−");
}

// r and R²: digits are added until a value short of 1 no longer reads as 1.
export function share(value, digits = 4) {
  const readsAsOne = Math.abs(value) < 1 && /^−?1$/.test(figure(value, digits));
  if (!readsAsOne) return figure(value, digits);
  return digits < 8 ? share(value, digits + 1) : `${value < 0 ? "−" : ""}0.99999999…`;
}

// `sizes` are those of x and of y's spread: a year or a timestamp magnifies rounding, and so needs more digits.
export function equation({ intercept, slope, sizes: [sizeX, spreadY] }, [xName, yName], slopeFirst) {
  const text = (value, size) =>
    figure(Math.abs(value), spreadY ? Math.max(4, exponentOf(value) - exponentOf(0.005 * spreadY / size) + 1) : 15);
  const rate = text(slope, sizeX), isLetter = /^[^\W\d_eElIoO]$/.test(xName) && !rate.includes("×");
  const name = /^[\d=+−-]|\s[=+−×-]\s|^[^([]*\//.test(xName) ? `(${xName})` : xName;
  const terms = [[intercept, text(intercept, 1)], [slope, rate === "1" ? name : rate + (isLetter ? "" : " × ") + name]];
  const signed = terms.filter(([value]) => value).map(([value, term]) => `${value < 0 ? "−" : "+"} ${term}`);
  return `${yName} = ${(slopeFirst ? signed.reverse() : signed).join(" ").replace(/^\+ |^(−) /, "$1") || 0}`;
}
