// The live view: its points, and the three things to do with them. Every change ends in draw().
import { equation, figure, fit, heightAt, mean, sample, share, spread, sumOfSquares } from "./line.js";
import { clamp, rangesOf, roundStep, sketch } from "./sketch.js";
import { handles } from "./handles.js";
import { pile } from "./pile.js";

const MOST_SAMPLES = 10_000, LINES_KEPT = 60, SPARE = 0.22, MOST_SPARE = 10;
const byId = (id) => document.getElementById(id);
const view = byId("main"), { names, most, points: given } = JSON.parse(view.dataset.scene);
// Long names would crowd out the figures, so they stay on the axes and the equation has x and y.
const isLong = names.join("").length > 32, letters = ["x", "y"];
const titles = isLong ? names.map((name, axis) => `${letters[axis]}: ${name}`) : names;
const written = (line) => equation(line, isLong ? letters : names, "slopeFirst" in view.dataset);
const write = (texts) => Object.entries(texts).forEach(([id, text]) => (byId(id).textContent = text));
const sizeOf = (svg) => ({ width: svg.clientWidth, height: svg.clientHeight, em: parseFloat(getComputedStyle(svg).fontSize) });
// Nothing is redrawn for paper, so a drawing states its own sizes, and shrinks to the page as a whole.
function paint(svg, markup) {
  const { width, height, em } = sizeOf(svg);
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.innerHTML = `<g font-size="${em}">${markup}</g>`;
}

// The tab's history keeps these through a reload, and through Back from a fit.
let { points = given, spare = SPARE, mode = "points" } = history.state ?? {};
let best, ranges, chart, ghost, chosen, trial, samples, samplesDue, animation;
const earlier = [];

// What follows from the points starts afresh when they change.
function setPoints(changed) {
  cancelAnimationFrame(animation);
  [points, best, trial, samples, samplesDue] = [changed, fit(changed), null, [], 0];
  draw();
}
function remember() {
  earlier.push(points);
  ghost = best;
  // Points that are being mended for another mode stay in hand until that is chosen again.
  byId("modes").elements.mode.value = mode = "points";
}
function settle() {
  history.replaceState({ points, spare, mode }, "");
  write({ news: [...view.querySelectorAll("[data-news]")].filter((each) => each.offsetParent).map((each) => each.innerText).join(". ") });
}

// A moved point lands on a short decimal, with at least a hundred steps across the chart.
const stepOf = (axis) => 10 ** Math.floor(Math.log10((ranges[axis][1] - ranges[axis][0]) / 100));
function snapped(value, axis) {
  const step = stepOf(axis), [low, high] = ranges[axis];
  return Number((clamp(Math.round(value / step), [Math.ceil(low / step), Math.floor(high / step)]) * step).toPrecision(15));
}
function add(point) {
  if (points.length === most) return write({ hint: `The live view holds ${most} points.` });
  remember();
  chosen = points.length;
  setPoints([...points, point.map(snapped)]);
  layer.focus(chosen);
  settle();
}
function remove(index) {
  remember();
  chosen = Math.min(index, points.length - 2);
  setPoints(points.toSpliced(index, 1));
  if (points.length) layer.focus(chosen);
  else byId("add").focus();
  settle();
}

function animate(milliseconds, step) {
  const start = performance.now(), isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  cancelAnimationFrame(animation);
  (function frame() {
    const done = isStill ? 1 : Math.min((performance.now() - start) / milliseconds, 1);
    step(done);
    draw();
    if (done < 1) animation = requestAnimationFrame(frame);
    else settle();
  })();
}

// The trial line is its heights at two posts. A third handle, between them, lifts both.
function posts() {
  const [[low, high]] = rangesOf(points, 0);
  return [low, (low + high) / 2, high];
}
function trialLine() {
  const [low, , high] = posts(), line = { through: [low, trial[0]], slope: (trial[1] - trial[0]) / (high - low) };
  return { ...best, ...line, intercept: heightAt(line, 0) };
}
const bestHeights = () => [posts()[0], posts()[2]].map((x) => heightAt(best, x));
const trialHeights = () => [trial[0], mean(trial), trial[1]];

// Each has the marks of the chart and its handles, and writes its own figures.
const modes = {
  points: {
    placeOf: (index) => points[index],
    move(index, point) {
      setPoints(points.with(index, point.map((value, axis) => (value === points[index][axis] ? value : snapped(value, axis)))));
    },
    draw() {
      const at = (point) => point.map((value) => figure(value, 13).replaceAll(",", "")).join(", ");
      write({
        equation: best ? written(best) : "No line yet",
        aside: !best ? "A line needs two points with different x." : ghost ? `Before: ${written(ghost)}` : "",
        r: share(best?.r ?? null), "r-squared": share(best && best.r !== null ? best.r ** 2 : null), count: points.length,
        "r-before": best && ghost ? `Before: ${share(ghost.r)}` : "", hint: "",
      });
      const tag = points[chosen] && chart.tag(points[chosen], `(${at(points[chosen])})`);
      const marks = [chart.line(ghost, "ghost"), best && chart.gaps(points, best, "gap faint"), chart.line(best, "best"), chart.dots(points), tag];
      return [marks, points.map((point, index) => ({ place: chart.place(point), name: `Point ${index + 1}: ${at(point)}` }))];
    },
  },
  trial: {
    lacks: () => !best && "A trial needs two points with different x.",
    placeOf: (index) => [posts()[index], trialHeights()[index]],
    move(index, [, y]) {
      cancelAnimationFrame(animation);
      const room = [ranges[1][0] - Math.min(...trial), ranges[1][1] - Math.max(...trial)];
      trial = index === 1 ? trial.map((height) => height + clamp(y - mean(trial), room)) : trial.with(index / 2, snapped(y, 1));
      draw();
    },
    draw() {
      trial ??= [0, 1].map(() => snapped(best.through[1], 1));
      const isBest = trial.every((height, end) => Math.abs(height - bestHeights()[end]) < stepOf(1) / 1e4);
      const line = isBest ? best : trialLine(), squares = isBest ? best.squares : sumOfSquares(points, line);
      const excess = best.squares && squares / best.squares - 1, showsBest = byId("show-best").checked;
      const over = excess < 1 ? `${figure(100 * excess, 2)}% more than the least` : `${figure(excess + 1, 3)} times the least`;
      write({
        equation: written(line), aside: showsBest ? `Best: ${written(best)}` : "",
        yours: figure(squares, 5), least: figure(best.squares, 5),
        verdict: isBest ? "No line does better." : best.squares ? over : "One line goes through every point.",
      });
      const full = Math.max(squares, 2 * best.squares, best.n * best.sizes[1] ** 2) || 1;
      byId("yours-bar").style.width = `${100 * squares / full}%`;
      byId("least-bar").style.width = `${100 * best.squares / full}%`;
      const grips = posts().map((x, index) => [x, trialHeights()[index]]);
      const marks = [chart.squares(points, line, "square"), showsBest ? chart.line(best, "best") : "", chart.line(line, "trial"), chart.dots(points)];
      const parts = ["Left end", "Middle", "Right end"];
      return [marks, grips.map((grip, index) => ({ place: chart.place(grip), name: `${parts[index]} of the trial line: ${figure(grip[1], 6)}` }))];
    },
  },
  samples: {
    lacks: () => !best?.residualSd && "Sampling needs three points or more, not all on one line.",
    draw() {
      const slopes = samples.map(({ line }) => line.slope), last = samples.at(-1);
      write({
        equation: written(best), aside: last ? `Sample ${figure(samples.length)}: ${written(last.line)}` : "",
        error: figure(best.standardError, 3), scatter: slopes.length > 1 ? figure(spread(slopes), 3) : "—",
        drawn: slopes.length > 1 ? `${figure(slopes.length)} slopes` : "the slopes",
      });
      paint(byId("pile"), pile(slopes, best, sizeOf(byId("pile"))));
      const lines = samples.slice(-LINES_KEPT, -1).map(({ line }) => chart.line(line, "past"));
      const newest = last ? [chart.line(last.line, "trial"), chart.dots(points, "dot faint"), chart.dots(last.points, "dot drawn")] : [chart.dots(points)];
      return [[...lines, chart.line(best, "best"), ...newest], []];
    },
  },
};

// The axes hold still while points move, so they are set by the points that were given. They also hold whatever else must be seen.
function reframe() {
  const reach = mode === "samples" ? 2 * best?.residualSd : 0;
  const ends = best && mode !== "points" ? posts().flatMap((x) => [-reach, reach].map((off) => [x, heightAt(best, x) + off])) : [];
  const held = [...points, ...ends];
  ranges = rangesOf(given, spare).map((range, axis) => {
    const values = held.map((point) => point[axis]), margin = (range[1] - range[0]) / 25;
    return [Math.min(range[0], Math.min(...values) - margin), Math.max(range[1], Math.max(...values) + margin)];
  });
}

function draw() {
  const lack = modes[mode].lacks?.(), shown = lack ? "points" : mode;
  view.dataset.mode = shown;
  for (const panel of view.querySelectorAll("[data-panel]")) panel.hidden = panel.dataset.panel !== shown;
  chart = sketch({ ...sizeOf(byId("plot")), ranges, names: titles });
  const [marks, grips] = modes[shown].draw();
  paint(byId("plot"), chart.markup(marks));
  layer.show(grips);
  view.classList.toggle("crowded", points.length > 25);
  // A long equation shrinks to its line, since a second line would move the chart from under a drag.
  for (const id of ["equation", "aside"]) byId(id).style.setProperty("--letters", 8 * Math.ceil(byId(id).textContent.length / 8) || 1);
  if (lack) write({ hint: lack });
  const disabled = { undo: !earlier.length, remove: !points[chosen], fit: !best, wider: spare > MOST_SPARE, clear: !samples.length };
  for (const id of ["one", "hundred", "thousand"]) disabled[id] = samples.length === MOST_SAMPLES;
  for (const [id, is] of Object.entries(disabled)) byId(id).ariaDisabled = is;
}

const shownMode = () => modes[view.dataset.mode];
const isEditing = () => view.dataset.mode === "points";
const layer = handles(byId("handles"), {
  begin: () => isEditing() && remember(),
  move: (index, x, y) => shownMode().move(index, chart.valueAt(x, y)),
  nudge: (index, ...steps) => shownMode().move(index, shownMode().placeOf(index).map((value, axis) => value + steps[axis] * roundStep(ranges[axis], 120))),
  add(x, y) {
    const point = chart.valueAt(x, y);
    if (isEditing() && point.every((value, axis) => value === clamp(value, ranges[axis]))) add(point);
  },
  remove: (index) => isEditing() && remove(index),
  end: settle,
});

// Samples that an earlier press has yet to draw are drawn too.
function drawSamples(count, milliseconds) {
  const from = samples.length, to = (samplesDue = Math.min(samplesDue + count, MOST_SAMPLES));
  animate(milliseconds, (done) => {
    while (samples.length < from + Math.ceil((to - from) * done ** 2)) {
      const drawn = sample(points, best);
      if (samples.length) samples.at(-1).points = null; // Only the newest is shown.
      samples.push({ points: drawn, line: fit(drawn) });
    }
  });
}

function restore(changed) {
  chosen = undefined;
  [points, best] = [changed, fit(changed)];
  reframe();
  setPoints(changed);
}

const buttons = {
  add: () => add(ranges.map(([low, high]) => low + (high - low) * (0.3 + 0.4 * Math.random()))),
  remove: () => remove(chosen),
  undo() {
    ghost = best;
    restore(earlier.pop());
  },
  wider() {
    spare = 2 * spare + 0.25;
    reframe();
  },
  reset() {
    earlier.push(points);
    [ghost, spare] = [null, SPARE];
    restore(given);
  },
  solve() {
    const [from, to] = [trial, bestHeights()];
    animate(900, (done) => (trial = to.map((height, end) => height + (from[end] - height) * (1 - done) ** 2)));
  },
  one: () => drawSamples(1, Number.MIN_VALUE),
  hundred: () => drawSamples(100, 3000),
  thousand: () => drawSamples(1000, 3000),
  clear: () => setPoints(points),
  screen: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
};

view.addEventListener("click", (event) => {
  const { id, ariaDisabled } = event.target;
  if (ariaDisabled === "true") return event.preventDefault();
  if (!buttons[id]) return;
  layer.endRun();
  buttons[id]();
  draw();
  settle();
});
view.addEventListener("change", () => {
  cancelAnimationFrame(animation);
  [mode, samplesDue] = [byId("modes").elements.mode.value, samples.length];
  reframe();
  draw();
  settle();
});
byId("handles").addEventListener("focusin", ({ target }) => {
  layer.endRun();
  if (!isEditing()) return;
  chosen = layer.indexOf(target);
  draw();
});
document.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "z" && (ctrlKey || metaKey) && isEditing() && byId("undo").click());
byId("fit").form.addEventListener("submit", ({ target }) => {
  target.elements.text.value = [target.dataset.heading, ...points.map((point) => point.join("\t"))].join("\n");
});
addEventListener("pageshow", () => (byId("modes").elements.mode.value = mode));
document.addEventListener("fullscreenchange", () => write({ screen: document.fullscreenElement ? "Exit full screen" : "Full screen" }));

byId("screen").hidden = !document.fullscreenEnabled;
byId("modes").elements.mode.value = mode;
restore(points);
const resized = new ResizeObserver(draw);
for (const id of ["plot", "pile"]) resized.observe(byId(id).parentNode);
