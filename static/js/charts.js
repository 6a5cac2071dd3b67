// Hands the ready-drawn charts of analyses/report/charts over to plotly.js: unasked with a mouse, at a tap with a finger.
(() => {
  const CONFIG = { displayModeBar: false, displaylogo: false, showSendToCloud: false, showAxisDragHandles: false };
  const OWN_TICKS = { tickmode: "auto", tickangle: "auto", automargin: true, "title.standoff": 8 };
  const SCATTER = '[data-chart="scatter"] .chart-plot';
  const FINGER_REACH = 22; // pixels
  const charts = new Map(); // a .chart-plot -> { width, squares }
  const part = (plot, selector) => plot.closest(".chart").querySelector(selector);
  const isTouch = () => matchMedia("(pointer: coarse)").matches;
  const isLive = (plot) => "drawn" in plot.dataset;
  const isOn = (button) => button?.getAttribute("aria-pressed") === "true";
  const keyOf = (trace) => trace.legendgroup ?? trace.uid;
  const afterPaint = () => new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));
  let loading;

  function loadPlotly() {
    loading ??= new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: document.querySelector("[data-plotly]").dataset.plotly });
      script.onload = resolve;
      script.onerror = () => {
        loading = undefined;
        reject(new Error("plotly.js did not load"));
      };
      afterPaint().then(() => document.head.append(script));
    });
    return loading;
  }

  function colour(plot, css, theme = ".as-shown") {
    const probe = part(plot, theme);
    probe.style.color = css;
    return getComputedStyle(probe).color;
  }

  // Only colour attributes are resolved, so that a column named var(--ink) keeps its name.
  function themed(plot, theme) {
    const known = {};
    const resolve = (css) => (known[css] ??= colour(plot, css, theme));
    return JSON.parse(plot.dataset.figure, (key, value) => {
      if (key === "colorscale") return value.map(([stop, css]) => [stop, resolve(css)]);
      return key.endsWith("color") ? resolve(value) : value;
    });
  }

  function draw(plot) {
    const chart = charts.get(plot);
    if (!chart || !plot.clientWidth) return;
    const { data, layout } = themed(plot);
    chart.width = plot.clientWidth;
    Object.assign(layout, { width: chart.width, height: plot.clientHeight });
    layout.font.family = getComputedStyle(plot).fontFamily;
    for (const trace of data) trace.visible = !part(plot, `[data-key="${keyOf(trace)}"][aria-pressed="false"]`);
    for (const axis of [layout.xaxis, layout.yaxis]) {
      axis.fixedrange = isTouch(); // A drag scrolls the page.
      axis.autorange = isOn(part(plot, "[data-show-all]")) && axis.showgrid !== false;
    }
    if (isTouch()) layout.dragmode = false;
    plot.querySelector(".ready")?.remove();
    Plotly.newPlot(plot, data, layout, CONFIG);
    plot.on("plotly_click", ({ points: [point] }) => announceRow(plot, point.data.uid, point.customdata));
    plot.on("plotly_doubleclick", () => setTimeout(() => draw(plot)));
    plot.on("plotly_relayout", () => zoomed(plot));
    if (layout.yaxis.autorange) zoomed(plot);
    else drawSquares(plot);
    plot.dataset.drawn = "";
  }

  // The figure's ticks and margins suit only its own ranges. An axis of categories has no grid, and keeps its names.
  function zoomed(plot) {
    const axes = ["xaxis", "yaxis"].filter((axis) => plot.layout[axis].tickmode !== "auto" && plot.layout[axis].showgrid !== false);
    const changes = axes.flatMap((axis) => Object.entries(OWN_TICKS).map(([name, value]) => [`${axis}.${name}`, value]));
    if (changes.length) Plotly.relayout(plot, Object.fromEntries(changes));
    else drawSquares(plot);
  }

  function announceRow(plot, uid, row) {
    const detail = { row, excluded: uid.startsWith("excluded") };
    if (row) plot.dispatchEvent(new CustomEvent("showfit:point", { bubbles: true, detail }));
  }

  // A tap on a point works while plotly.js is still on its way.
  function tapReadyDrawing(plot, { clientX, clientY }) {
    let nearest = { distance: FINGER_REACH };
    for (const { uid, customdata } of JSON.parse(plot.dataset.figure).data) {
      plot.querySelectorAll(`[data-layer="${uid}"]:not([hidden]) .dots path`).forEach((path, first, paths) => {
        const toScreen = path.getScreenCTM();
        [...path.getAttribute("d").matchAll(/M(\S+) (\S+?)h/g)].forEach(([, across, down], turn) => {
          const { x, y } = new DOMPoint(across, down).matrixTransform(toScreen);
          const distance = Math.hypot(x - clientX, y - clientY);
          if (distance < nearest.distance) nearest = { distance, uid, row: customdata?.[first + turn * paths.length] };
        });
      });
    }
    if (nearest.uid) announceRow(plot, nearest.uid, nearest.row);
  }

  // A square is square in pixels, so its width in x depends on the chart's present size and zoom.
  function drawSquares(plot) {
    const place = (uid) => plot.data.findIndex((trace) => trace.uid === uid);
    if (place("squares") >= 0) Plotly.deleteTraces(plot, place("squares"));
    if (!charts.get(plot).squares) return;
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
    Plotly.addTraces(plot, { uid: "squares", x, y, line, ...look }, place("line"));
  }

  // Says whether it could; the ready drawing stays if not.
  async function goLive(plot) {
    try {
      await loadPlotly();
    } catch {
      return false;
    }
    if (!isLive(plot)) draw(plot);
    return isLive(plot);
  }

  function sayNotLoaded(plot) {
    part(plot, ".chart-note").textContent = "That needs a part of the page that could not be loaded. Reload, and try again.";
  }

  async function withPlotly(plot, action) {
    if (await goLive(plot)) action(plot);
    else sayNotLoaded(plot);
  }

  function fill(frame, html) {
    const chart = new DOMParser().parseFromString(html, "text/html").querySelector(".chart");
    if (!chart || frame.matches(".chart")) return;
    frame.className = chart.className;
    frame.replaceChildren(...chart.childNodes);
    scan();
  }

  const nearView = new IntersectionObserver(
    (entries) => {
      const painted = afterPaint();
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        nearView.unobserve(target);
        if (charts.has(target)) painted.then(() => goLive(target));
        else if (target.matches(".chart-to-come")) fetch(target.querySelector("a")).then(async (answer) => fill(target, await answer.text()), () => {});
      }
    },
    { rootMargin: "100% 0px" },
  );
  const resized = new ResizeObserver((entries) => {
    for (const { target } of entries) if (isLive(target) && charts.get(target)?.width !== target.clientWidth) draw(target);
  });
  const framesToFill = () => document.querySelectorAll(".chart-to-come");

  function scan() {
    for (const plot of charts.keys()) {
      if (plot.isConnected) continue;
      nearView.unobserve(plot);
      resized.unobserve(plot);
      if (isLive(plot)) Plotly.purge(plot);
      charts.delete(plot);
    }
    for (const plot of document.querySelectorAll(".chart-plot")) {
      if (charts.has(plot)) continue;
      charts.set(plot, {});
      resized.observe(plot);
      if (!isTouch() || loading) nearView.observe(plot);
    }
    for (const frame of framesToFill()) nearView.observe(frame);
    const scatter = document.querySelector(`${SCATTER}[data-figure*='"fitted":[']`);
    for (const button of document.querySelectorAll("button[data-squares]")) {
      button.hidden = !scatter;
      button.setAttribute("aria-pressed", Boolean(charts.get(scatter)?.squares));
    }
    // What a result needs can load while its file is being chosen.
    const isChoosing = Boolean(document.querySelector("main input[type=file]"));
    if (isChoosing) for (const family of ["Source Serif", "STIX Two Math"]) document.fonts.load(`1em "${family}"`).catch(() => {});
    if (!isTouch() && (isChoosing || charts.size)) loadPlotly().catch(() => {});
  }

  function redraw() {
    for (const plot of charts.keys()) if (isLive(plot)) draw(plot);
  }

  // Printing does not wait for a promise, hence the synchronous request.
  function drawAll() {
    for (const frame of framesToFill()) {
      if (frame.closest("details:not([open])")) continue;
      const request = new XMLHttpRequest();
      request.open("GET", frame.querySelector("a").href, false);
      request.send();
      fill(frame, request.responseText);
    }
    redraw();
  }

  async function download(plot, format) {
    const script = await import(part(plot, ".chart-downloads").dataset.script).catch(() => sayNotLoaded(plot));
    script?.default(plot, themed(plot, ".always-light"), colour(plot, "var(--ink)", ".always-light"), format);
  }

  // Leaving a field for the button sends the form, and the image must have what was typed there.
  async function downloadOnceRedrawn(form, format) {
    while (form.matches(".htmx-request")) await afterPaint();
    scan();
    withPlotly(document.querySelector(".chart-plot"), (plot) => download(plot, format));
  }

  function toggle(button) {
    button.setAttribute("aria-pressed", !isOn(button));
    return isOn(button);
  }

  function switchLayer(plot, button) {
    const [traces, visible] = [plot.data ?? JSON.parse(plot.dataset.figure).data, toggle(button)];
    const switched = traces.filter((trace) => keyOf(trace) === button.dataset.key);
    if (isLive(plot)) Plotly.restyle(plot, { visible }, switched.map((trace) => traces.indexOf(trace)));
    else for (const { uid } of switched) plot.querySelector(`[data-layer="${uid}"]`).toggleAttribute("hidden", !visible);
  }

  function switchSquares(plot, button) {
    const squares = (charts.get(plot).squares = toggle(button));
    plot.closest(".chart").classList.toggle("with-squares", squares);
    if (squares) plot.closest(".chart").scrollIntoView({ block: "center" });
    withPlotly(plot, drawSquares);
  }

  document.addEventListener("click", (event) => {
    const button = event.target.closest("button"), plot = event.target.closest(".chart")?.querySelector(".chart-plot");
    if (button?.matches("[data-squares]")) switchSquares(document.querySelector(SCATTER), button);
    else if (button?.matches("[data-key]")) switchLayer(plot, button);
    else if (button?.matches("[data-show-all]")) withPlotly(plot, () => { toggle(button); draw(plot); });
    else if (button?.matches("form [data-chart-download]")) downloadOnceRedrawn(button.form, button.dataset.chartDownload);
    else if (button?.matches("[data-chart-download]")) withPlotly(plot, () => download(plot, button.dataset.chartDownload));
    else if (event.target.closest(".ready")) {
      tapReadyDrawing(plot, event);
      goLive(plot).then(() => charts.forEach((_, each) => nearView.observe(each)));
    }
  });
  for (const event of ["DOMContentLoaded", "htmx:afterSwap"]) document.addEventListener(event, scan);
  addEventListener("beforeprint", drawAll);
  matchMedia("print").addEventListener("change", ({ matches }) => (matches ? drawAll() : redraw()));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  new MutationObserver(redraw).observe(document.documentElement, { attributeFilter: ["data-theme"] }); // the admin's button
})();
