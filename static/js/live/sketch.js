// Points, lines and squares as SVG markup, styled by sketch.css. Only numbers and escaped names go into it.
import { figure, heightAt } from "./line.js";

export const clamp = (value, [low, high]) => Math.min(Math.max(value, low), high);
const escaped = (text) => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const pixel = (value) => Math.round(clamp(value, [-1e6, 1e6]) * 10) / 10;

// The ranges of x and y, with a share of each to spare at both ends.
export const rangesOf = (points, spare) => [0, 1].map((axis) => {
  const values = points.map((point) => point[axis]), [low, high] = [Math.min(...values), Math.max(...values)];
  const margin = high > low ? (high - low) * spare : Math.abs(low) / 2 || 1;
  return [low - margin, high + margin];
});

// The smallest round step that crosses a range in no more than `most` of them.
export function roundStep([low, high], most) {
  const least = (high - low) / most, power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((times) => times * power >= least) ?? 10);
}

export function ticksOf([low, high], most) {
  const step = roundStep([low, high], Math.max(most, 3)), first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => (first + at) * step + 0);
}

export const label = (x, y, text, kind = "") => `<text class="${kind}" x="${pixel(x)}" y="${pixel(y)}">${escaped(text)}</text>`;
export const box = (x, y, otherX, otherY, kind) =>
  `<path class="${kind}" d="M${pixel(x)},${pixel(y)}H${pixel(otherX)}V${pixel(otherY)}H${pixel(x)}Z"/>`;
export const stroke = (corners, kind) => `<path class="${kind}" d="M${corners.map((corner) => corner.map(pixel)).join(" ")}"/>`;

// A chart of this size in pixels, whose labels are `em` high. Its methods take the data's own units.
export function sketch({ width, height, em, ranges: [across, up], names }) {
  const text = (tick) => figure(tick, 13);
  const widest = (ticks) => 0.55 * em * Math.max(...ticks.map((tick) => text(tick).length));
  const [top, bottom] = [em / 2, height - 3 * em], yTicks = ticksOf(up, (bottom - top) / em / 2.2);
  const [left, right] = [2.1 * em + widest(yTicks), width - em / 2];
  const xTicks = ticksOf(across, (right - left) / (widest(ticksOf(across, 12)) + 1.6 * em));
  const X = (x) => left + (x - across[0]) / (across[1] - across[0]) * (right - left);
  const Y = (y) => bottom - (y - up[0]) / (up[1] - up[0]) * (bottom - top);
  const place = ([x, y]) => [X(x), Y(y)];
  const fitting = (name, room, most = room / em / 0.5) => (name.length > most ? `${name.slice(0, most - 1)}…` : name);
  const path = (points, kind) => stroke(points.map(place), kind);
  const axes = [
    ...xTicks.map((x) => path([[x, up[0]], [x, up[1]]], "rule") + (X(x) + widest([x]) / 2 < width ? label(X(x), bottom + 1.2 * em, text(x)) : "")),
    ...yTicks.map((y) => path([[across[0], y], [across[1], y]], "rule") + label(left - 0.4 * em, Y(y) + 0.33 * em, text(y), "end")),
    stroke([[left, top], [left, bottom], [right, bottom]], "axis"),
    label((left + right) / 2, height - 0.4 * em, fitting(names[0], right - left), "name"),
    `<g transform="rotate(-90)">${label(-(top + bottom) / 2, em, fitting(names[1], bottom - top), "name")}</g>`,
  ].join("");
  const inner = [left, top, Math.max(right - left, 0), Math.max(bottom - top, 0)].map(pixel);

  return {
    ranges: [across, up], place, path,
    valueAt: (x, y) => [
      across[0] + (x - left) / (right - left) * (across[1] - across[0]),
      up[0] + (bottom - y) / (bottom - top) * (up[1] - up[0]),
    ],
    dots: (points, kind = "dot") => points.map((point) => path([point, point], kind)).join(""),
    line: (line, kind) => (line ? path(across.map((x) => [x, heightAt(line, x)]), kind) : ""),
    gaps: (points, line, kind) => points.map(([x, y]) => path([[x, y], [x, heightAt(line, x)]], kind)).join(""),
    tag(point, words) {
      const [x, y] = place(point), half = 0.27 * em * words.length;
      return label(clamp(x, [left + half, right - half]), y + (y > 3 * em ? -1.4 : 2.1) * em, words, "tag");
    },
    // Square on the screen, and on the side away from the line if there is room.
    squares: (points, line, kind) => points.map(([x, y]) => {
      const [from, to] = [Y(y), Y(heightAt(line, x))], side = (line.slope < 0 ? -1 : 1) * (from - to);
      const reach = X(x) + side;
      return box(X(x), from, reach > left && reach < right ? reach : X(x) - side, to, kind);
    }).join(""),
    // The marks are cut off at the axes.
    markup: (marks) =>
      `${axes}<svg x="${inner[0]}" y="${inner[1]}" width="${inner[2]}" height="${inner[3]}" viewBox="${inner.join(" ")}">${marks.join("")}</svg>`,
  };
}
