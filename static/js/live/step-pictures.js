// The picture of an opened step, drawn from the points that its section carries.
import { figure, fit, heightAt } from "./line.js";
import { box, label, rangesOf, sketch, stroke } from "./sketch.js";

const SIZE = { width: 304, height: 236, em: 12 };

// Each gives its caption, its marks beneath the points, and any places beyond the points that it must show.
const pictures = {
  data: () => ["The data, before any line is drawn.", () => []],
  means: (view) => ["The two means cross at the balance point of the data. The line will go through it.", (chart) => [cross(chart, view)]],
  deviations: (view) => ["How far each point lies from the means: across in blue, and up or down in orange.", (chart) =>
    [cross(chart, view), runs(chart, view), chart.gaps(view.points, view.level, "gap")]],
  products: (view) => ["Each product is the area of a rectangle. Blue ones add to the total, and orange ones take from it.", (chart) => [
    ...view.points.map(([x, y]) =>
      box(...chart.place(view.centre), ...chart.place([x, y]), (x - view.centre[0]) * (y - view.centre[1]) < 0 ? "minus" : "plus")),
    cross(chart, view),
  ]],
  variance: (view) => ["The distances from the mean of x, which are squared and added up.", (chart) => [cross(chart, view), runs(chart, view)]],
  slope({ best, centre, points }) {
    const reach = Math.max(...points.map(([x]) => x)) - centre[0], power = 10 ** Math.floor(Math.log10(reach));
    const run = power * Math.floor(reach / power), corner = [centre[0] + run, centre[1]], rise = best.slope * run;
    const caption = `Go ${figure(run)} across, and the line ${rise ? `${rise < 0 ? "falls" : "rises"} by ${figure(Math.abs(rise))}` : "stays level"}. The slope is the rise over the run.`;
    return [caption, (chart) => [chart.line(best, "best"), chart.path([centre, corner], "run"), chart.gaps([corner], best, "gap")]];
  },
  intercept: ({ best }) => [`Followed to where x is 0, the line is at ${figure(best.intercept)}.`, (chart) =>
    [upright(chart, 0), chart.line(best, "best"), chart.dots([[0, best.intercept]], "dot drawn")], [[0, best.intercept]]],
  equation: (view) => ["The line, through the point of means.", (chart) => [cross(chart, view), chart.line(view.best, "best")]],
  residuals: ({ best, points }) => ["A residual is the distance from the line up or down to a point.", (chart) =>
    [chart.line(best, "best"), chart.gaps(points, best, "gap")]],
  rss: ({ best, points }) => ["The square on each residual. No other line gives them a smaller total.", (chart) =>
    [chart.squares(points, best, "square"), chart.line(best, "best")]],
  squares: ({ level, points }) => ["The squares about the mean of y. Together they are the total sum of squares.", (chart) =>
    [chart.squares(points, level, "total"), chart.line(level, "mean")]],
  r_squared: ({ best, level, points }) => ["Grey squares are about the mean, and orange ones about the line. R² is the share of the total area that the line saves.", (chart) =>
    [chart.squares(points, level, "total"), chart.squares(points, best, "square"), chart.line(level, "mean"), chart.line(best, "best")]],
};
pictures.covariance = pictures.correlation = pictures.products;

const upright = (chart, x) => chart.path(chart.ranges[1].map((y) => [x, y]), "mean");
const runs = (chart, { points, centre }) => points.map(([x, y]) => chart.path([[centre[0], y], [x, y]], "run")).join("");
function cross(chart, { centre, level }) {
  const [x, top] = chart.place([centre[0], chart.ranges[1][1]]), [left, y] = chart.place([chart.ranges[0][0], centre[1]]);
  const named = (across, down, letter) => label(across, down, letter, "tag") + stroke([[across - 3, down - 9], [across + 3, down - 9]], "bar");
  return upright(chart, centre[0]) + chart.line(level, "mean") + named(x + 9, top + 12, "x") + named(left + 9, y - 6, "y");
}

function draw(place, { points, names }) {
  const best = fit(points);
  const view = { points, best, centre: best.through, level: { ...best, slope: 0 } };
  const [caption, marks, beyond = []] = pictures[place.dataset.picture](view);
  const ranges = rangesOf([...points, ...points.map(([x]) => [x, heightAt(best, x)]), ...beyond], 0.14);
  const chart = sketch({ ...SIZE, ranges, names });
  const drawing = chart.markup([...marks(chart), chart.dots(points)]);
  place.classList.toggle("crowded", points.length > 25);
  place.innerHTML = `<svg class="sketch" viewBox="0 0 ${SIZE.width} ${SIZE.height}" font-size="${SIZE.em}" role="img" aria-label="The points">${drawing}</svg><figcaption class="fine-print">${caption}</figcaption>`;
}

let styled;
export default async function drawOpenSteps(section) {
  await (styled ??= new Promise((onload) =>
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: section.dataset.styles, onload }))));
  for (const place of section.querySelectorAll(".step[open] [data-picture]:empty")) {
    if (place.dataset.picture in pictures) draw(place, JSON.parse(section.dataset.scene));
  }
}
