// Draws the figures of analyses/report/charts with plotly.js, which is loaded only after the text is on screen.
(() => {
  const CONFIG = { displayModeBar: false, displaylogo: false, showSendToCloud: false, showAxisDragHandles: false };
  const SCATTER = '[data-chart="scatter"] .chart-plot';
  const WARM_UP_DRAWINGS = 8;
  const charts = new Map(); // a .chart-plot -> { figure, width, squares }
  const part = (plot, selector) => plot.closest(".chart").querySelector(selector);
  let loading;

  function loadPlotly() {
    loading ??= new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: document.querySelector("[data-plotly]").dataset.plotly });
      script.onload = resolve;
      script.onerror = () => {
        loading = undefined;
        reject(new Error("plotly.js did not load"));
      };
      requestAnimationFrame(() => setTimeout(() => document.head.append(script)));
    });
    return loading;
  }

  // The first drawings are several times slower than the rest, so they are spent while the user chooses a file.
  async function warmUp() {
    for (const font of document.fonts) font.load().catch(() => {});
    await loadPlotly();
    const x = Array.from({ length: 72 }, (_, i) => i);
    const [y, color] = [x.map((i) => 24 + 20 * Math.sin(i)), "color(srgb 0 0 1 / 0.5)"];
    const z = x.slice(24).map((row) => x.map((column) => (row * column) % 5 || null));
    for (let i = 0; i < WARM_UP_DRAWINGS && !charts.size; i++) {
      const stage = Object.assign(document.createElement("div"), { className: "chart-warm-up" });
      const data = [
        { x, y, mode: "lines", fill: "toself", fillcolor: color, line: { color, dash: "5px,4px" } },
        { x, y, mode: "markers", marker: { color }, customdata: x },
        ...(i % 2 ? [] : [{ type: "heatmap", z, colorscale: [[0, color], [1, color]], showscale: false }]),
      ];
      const axis = () => ({ automargin: true, title: { text: "x", standoff: 8 }, ticklabeloverflow: "allow" });
      const layout = { showlegend: false, shapes: [{ type: "line" }], xaxis: axis(), yaxis: axis() };
      layout.font = { family: getComputedStyle(document.body).fontFamily, size: 13 };
      document.body.append(stage);
      await Plotly.newPlot(stage, data, layout, CONFIG);
      Plotly.purge(stage);
      stage.remove();
      await new Promise((resume) => setTimeout(resume, 10));
    }
  }

  function colour(plot, css) {
    const probe = part(plot, ".chart-downloads");
    probe.style.color = css;
    return getComputedStyle(probe).color;
  }

  // Only colour attributes are resolved, so that a column named var(--ink) keeps its name.
  function themed(plot) {
    const known = {};
    const resolve = (css) => (known[css] ??= colour(plot, css));
    return JSON.parse(charts.get(plot).figure, (key, value) => {
      if (key === "colorscale") return value.map(([stop, css]) => [stop, resolve(css)]);
      return key.endsWith("color") ? resolve(value) : value;
    });
  }

  function draw(plot) {
    const chart = charts.get(plot);
    if (!chart?.figure || !plot.clientWidth) return;
    const { data, layout } = themed(plot);
    chart.width = plot.clientWidth;
    Object.assign(layout, { width: chart.width, height: plot.clientHeight });
    layout.font.family = getComputedStyle(plot).fontFamily;
    // On a touch screen a drag scrolls the page.
    if (matchMedia("(pointer: coarse)").matches) {
      layout.dragmode = false;
      layout.xaxis.fixedrange = layout.yaxis.fixedrange = true;
    }
    Plotly.newPlot(plot, data, layout, CONFIG);
    plot.on("plotly_click", ({ points: [point] }) => {
      if (!point.customdata) return;
      const detail = { row: point.customdata, excluded: point.data.uid === "excluded" };
      plot.dispatchEvent(new CustomEvent("showfit:point", { bubbles: true, detail }));
    });
    plot.on("plotly_relayout", () => drawSquares(plot));
    drawSquares(plot);
    plot.dataset.drawn = "";
  }

  function writeKey(plot) {
    const entries = plot.data.filter((trace) => trace.showlegend).reverse();
    part(plot, ".chart-key").replaceChildren(
      ...entries.map(({ uid, name }) => Object.assign(document.createElement("li"), { className: uid, textContent: name })),
    );
  }

  // A square is square in pixels, so its width in x depends on the chart's present size and zoom.
  function drawSquares(plot) {
    const place = (uid) => plot.data.findIndex((trace) => trace.uid === uid);
    if (place("squares") >= 0) Plotly.deleteTraces(plot, place("squares"));
    if (charts.get(plot).squares) {
      const { xaxis, yaxis } = plot._fullLayout;
      const points = plot.data[place("points")];
      const [x, y] = [[], []];
      plot.layout.meta.fitted.forEach((fitted, i) => {
        const [at, side] = [xaxis.d2p(points.x[i]), Math.abs(yaxis.d2p(points.y[i]) - yaxis.d2p(fitted))];
        const across = xaxis.p2d(at + side > xaxis._length ? at - side : at + side);
        x.push(points.x[i], across, across, points.x[i], points.x[i], null);
        y.push(fitted, fitted, points.y[i], points.y[i], fitted, null);
      });
      plot.layout.xaxis.autorange = plot.layout.yaxis.autorange = false;
      const look = { mode: "lines", fill: "toself", fillcolor: colour(plot, "var(--chart-square)"), hoverinfo: "skip" };
      const line = { width: 1, simplify: false, color: colour(plot, "var(--warn)") };
      Plotly.addTraces(plot, { uid: "squares", name: "Squared residuals", showlegend: true, x, y, line, ...look }, place("line"));
    }
    writeKey(plot);
  }

  function receive(plot, { title, description, note, figure }) {
    part(plot, ".chart-title").textContent = title;
    part(plot, ".chart-note").textContent = note;
    plot.ariaLabel = description;
    if (charts.has(plot)) charts.get(plot).figure = JSON.stringify(figure);
  }

  async function fetchChart(plot) {
    const response = await fetch(plot.dataset.source);
    if (!response.ok) throw new Error(response.statusText);
    receive(plot, await response.json());
  }

  async function show(plot) {
    try {
      await Promise.all([loadPlotly(), charts.get(plot).figure || fetchChart(plot)]);
    } catch {
      part(plot, ".chart-note").textContent = "This chart could not be loaded. Reload the page to try again.";
      return;
    }
    draw(plot);
  }

  const nearView = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (!isIntersecting || !charts.has(target)) continue;
        nearView.unobserve(target);
        show(target);
      }
    },
    { rootMargin: "100% 0px" },
  );
  const resized = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if ("drawn" in target.dataset && charts.get(target).width !== target.clientWidth) draw(target);
    }
  });

  function scan() {
    for (const plot of charts.keys()) {
      if (plot.isConnected) continue;
      nearView.unobserve(plot);
      resized.unobserve(plot);
      window.Plotly?.purge(plot);
      charts.delete(plot);
    }
    for (const plot of document.querySelectorAll(".chart-plot")) {
      if (charts.has(plot)) continue;
      charts.set(plot, { figure: plot.dataset.figure });
      resized.observe(plot);
      // With plotly.js at hand, the main charts come in the same frame as the text, which saves laying out twice.
      if (window.Plotly && plot.dataset.figure) show(plot);
      else nearView.observe(plot);
    }
    const hasSquares = Boolean(document.querySelector(`${SCATTER}[data-figure*='"meta":{"fitted"']`));
    for (const button of document.querySelectorAll("button[data-squares]")) button.hidden = !hasSquares;
    if (charts.size) loadPlotly().catch(() => {});
    else if (!loading && document.querySelector("main input[type=file]")) warmUp().catch(() => {});
  }

  // Printing does not wait for a promise, hence the synchronous request.
  function drawAll() {
    if (!window.Plotly) return;
    for (const [plot, { figure }] of charts) {
      if (!figure) {
        const request = new XMLHttpRequest();
        request.open("GET", plot.dataset.source, false);
        request.send();
        if (request.status === 200) receive(plot, JSON.parse(request.responseText));
      }
      draw(plot);
    }
  }

  function redraw() {
    for (const plot of charts.keys()) if ("drawn" in plot.dataset) draw(plot);
  }

  function download(plot, format) {
    const paper = colour(plot, "var(--surface)");
    const title = part(plot, ".chart-title").textContent.replace(/[&<>%]/g, (sign) => `&#${sign.charCodeAt(0)};`);
    const layout = {
      ...structuredClone(plot.layout),
      paper_bgcolor: paper,
      font: { ...plot.layout.font, family: "Arial, sans-serif" }, // an image cannot use the page's web font
      title: { text: title, x: 0.5 },
      margin: { l: 70, r: 30, t: 60, b: 60 },
      showlegend: true,
      legend: { orientation: "h", traceorder: "reversed", y: -0.16 },
    };
    // Squares stay square only at the proportions that they were drawn for.
    const data = structuredClone(plot.data).filter((trace) => trace.uid !== "squares");
    const filename = plot.closest(".chart").dataset.chart;
    Plotly.downloadImage({ data, layout }, { format, filename, width: 900, height: 600, scale: format === "png" ? 2 : 1 });
  }

  function toggleSquares(button) {
    const plot = document.querySelector(SCATTER);
    const chart = charts.get(plot);
    chart.squares = !chart.squares;
    button.ariaPressed = chart.squares;
    show(plot);
    if (chart.squares) plot.closest(".chart").scrollIntoView({ block: "center" });
  }

  document.addEventListener("click", ({ target }) => {
    const [squares, save] = [target.closest("button[data-squares]"), target.closest("[data-chart-download]")];
    if (squares) toggleSquares(squares);
    if (save) download(part(save, ".chart-plot"), save.dataset.chartDownload);
  });
  for (const event of ["DOMContentLoaded", "htmx:afterSwap", "htmx:historyRestore"]) document.addEventListener(event, scan);
  addEventListener("beforeprint", drawAll);
  matchMedia("print").addEventListener("change", ({ matches }) => (matches ? drawAll() : redraw()));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
})();
