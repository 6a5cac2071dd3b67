// Saves a chart as PNG or SVG, with the layers and zoom that the screen shows, dark on white and with every title whole.
const IMAGE = { width: 900, height: 600, scale: 3, font: "Arial, sans-serif", size: 16, titleSize: 20 }; // 300 dpi at 9 inches
const escaped = (text) => text.replace(/[&<>%]/g, (sign) => `&#${sign.charCodeAt(0)};`);

// Plotly's text has <br> and entities, and never wraps by itself.
function wrapped(markup, width, size) {
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: `${size}px ${IMAGE.font}` });
  const fits = (text) => ruler.measureText(text).width <= width;
  const lines = [];
  for (const paragraph of markup.split("<br>")) {
    lines.push("");
    const words = new DOMParser().parseFromString(paragraph, "text/html").body.textContent.split(/(?<= )/);
    for (const piece of words.flatMap((word) => (fits(word) ? [word] : [...word]))) {
      if (fits(lines.at(-1) + piece.trimEnd())) lines[lines.length - 1] += piece;
      else lines.push(piece);
    }
  }
  return lines.map((line) => escaped(line.trim())).join("<br>");
}

// `plot` is the live chart, and the figure and `ink` are its own in light colours.
export default function download(plot, { data, layout }, ink, format) {
  const { width, height, size, titleSize } = IMAGE;
  const depth = (text, size) => 1.3 * size * text.split("<br>").length;
  const chart = plot.closest(".chart");
  const title = wrapped(layout.meta?.title ?? escaped(chart.querySelector(".chart-title").textContent), width - 60, titleSize);
  const shown = data.filter((trace) => plot.data.find(({ uid }) => uid === trace.uid).visible);
  const listed = shown.filter((trace) => trace.showlegend);
  for (const trace of listed) trace.name = wrapped(trace.name, width - 200, size - 2);
  for (const trace of shown) if (trace.marker?.size) trace.marker.size *= 1.15;
  const hasGroups = shown.some((trace) => trace.legendgroup);
  const longest = Math.max(0, ...listed.map(({ name }) => name.length));
  const across = Math.max(1, Math.floor((width - 120) / (longest * 0.55 * size + 50)));
  const keyDepth = listed.reduce((sum, { name }) => sum + depth(name, size) / across, size);
  const top = depth(title, titleSize) + 36;
  Object.assign(layout, {
    paper_bgcolor: "white",
    font: { color: ink, size, family: IMAGE.font }, // An image cannot use the page's web font.
    title: { text: title, font: { size: titleSize }, x: 0.5, y: 1, yanchor: "top", pad: { t: 18 + (title.includes("<br>") ? titleSize * 0.7 : 0) } },
    margin: { l: 110, r: 40, t: top, b: 60 },
    showlegend: listed.length > 0,
    legend: { orientation: "h", font: { size: size - 2 }, traceorder: hasGroups ? "normal" : "reversed", yref: "container", y: 0.01, yanchor: "bottom", maxheight: 5000 },
  });
  for (const [name, room] of [["xaxis", width - 160], ["yaxis", height - 200]]) {
    const [axis, live] = [layout[name], plot.layout[name]];
    const text = wrapped(layout.meta?.[name] ?? axis.title.text, room, size + 1);
    Object.assign(axis, { range: [...live.range], tickmode: live.tickmode, automargin: true, ticks: "outside", linecolor: ink });
    axis.title = { text, standoff: 12, font: { size: size + 1 } };
  }
  for (const note of layout.annotations ?? []) Object.assign(note, { text: wrapped(note.name, width * 0.6, size), font: { color: ink, size } });
  const filename = chart.dataset.chart;
  const options = { format, filename, width, height: Math.round(height - 100 + top + keyDepth), scale: format === "png" ? IMAGE.scale : 1 };
  Plotly.downloadImage({ data: shown, layout }, options);
}
