// The slopes of new samples, piled under the normal curve that the standard error predicts for them.
import { figure, mean, spread } from "./line.js";
import { box, clamp, label, stroke, ticksOf } from "./sketch.js";

const REACH = 4, BINS = 33; // standard errors either side, and columns across all of that

export function pile(slopes, { slope, standardError }, { width, height, em }) {
  const floor = height - 4.4 * em, column = width / BINS, counts = Array(BINS).fill(0);
  const X = (value) => width / 2 * (1 + (value - slope) / standardError / REACH);
  const binOf = (value) => clamp(Math.floor(X(value) / column), [0, BINS - 1]);
  for (const value of slopes) counts[binOf(value)] += 1;
  const peak = slopes.length * 2 * REACH / BINS / Math.sqrt(2 * Math.PI);
  const brick = Math.min(1.6 * column, (floor - em / 2) / Math.max(peak, ...counts, 1));
  // Single bricks while they can be seen, and whole columns after that.
  const bricks = (bin, from, to, kind) => box(bin * column, floor - from * brick, (bin + 1) * column, floor - to * brick, kind);
  const columns = counts.flatMap((count, bin) =>
    brick > 4 ? Array.from({ length: count }, (_, at) => bricks(bin, at, at + 1, "brick")) : bricks(bin, 0, count, "brick"));
  const newest = binOf(slopes.at(-1));
  const bell = Array.from({ length: 81 }, (_, at) => [width * at / 80, floor - peak * brick * Math.exp(-((REACH * (at / 40 - 1)) ** 2) / 2)]);
  const bracket = (centre, size, down, kind, text) => {
    const [from, to, y] = [X(centre - size), X(centre + size), floor + down * em];
    const ends = [from, to].map((x) => stroke([[x, y - em / 4], [x, y + em / 4]], kind)).join("");
    return stroke([[from, y], [to, y]], kind) + ends + label(Math.min(to + em / 2, width - 3 * em), y + em / 3, text, `start ${kind}`);
  };
  const range = [-1, 1].map((side) => slope + side * (REACH - 0.6) * standardError);
  const widest = Math.max(...ticksOf(range, 8).map((tick) => figure(tick, 13).length));
  return [
    label(0, 1.3 * em, "Slopes", "name start"),
    ...columns,
    slopes.length && brick > 4 ? bricks(newest, counts[newest] - 1, counts[newest], "brick newest") : "",
    slopes.length >= 20 ? stroke(bell, "bell") : "",
    stroke([[0, floor], [width, floor]], "axis"),
    stroke([[width / 2, em / 2], [width / 2, floor]], "mean"),
    ...ticksOf(range, 0.85 * width / em / (0.55 * widest + 1)).map((tick) =>
      stroke([[X(tick), floor], [X(tick), floor + em / 4]], "axis") + label(X(tick), floor + 1.2 * em, figure(tick, 13))),
    bracket(slope, standardError, 2.3, "predicted", "± 1 SE"),
    slopes.length > 1 ? bracket(mean(slopes), spread(slopes), 3.6, "observed", "± 1 SD") : "",
  ].join("");
}
