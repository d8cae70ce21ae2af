// The three charts of the chosen cache. A legend gives the latest rates, or those under the pointer.

const CHARTS = [
  ["Hits by tier", [
    ["local", "Local", "teal", "Reads answered from this node's memory"],
    ["redis", "Redis", "violet", "Reads answered from Redis"],
    ["shared", "Shared", "green", "Reads that waited for another caller's Redis read or load"],
    ["ruledOut", "Ruled out", "grey", "Reads answered with 'absent' by the filter or the key rule"],
  ]],
  ["Database loads", [
    ["loads", "Keys", "teal", "Keys handed to a loader"],
    ["queries", "Queries", "violet", "Calls of a loader or bulk loader"],
    ["direct", "Direct", "amber", "Loads that are not stored: of a marked key, for the auditor, or while Redis is out"],
    ["failed", "Failed", "red", "Loads that threw or timed out"],
  ]],
  ["Refusals", [
    ["refused", "Refused", "red", "Loads that the guard refused"],
    ["stale", "Served stale", "amber", "Reads answered under serveStaleFor"],
    ["fallback", "Fallback", "violet", "Reads answered by the fallback"],
  ]],
];

/** These often equal the first line of their chart, which has to show through. */
const DASHES = { queries: [5, 6], direct: [2, 5], stale: [2, 5], fallback: [5, 6] };

const colour = (name) => getComputedStyle(document.body).getPropertyValue("--" + name).trim();

/** Whether a label that is centred on this time stays inside the right edge. */
const fits = (plot, at) => plot.valToPos(plot.scales.x.max, "x") - plot.valToPos(at, "x") > 22;

function plotOptions(series, onCursor) {
  const axis = {
    stroke: () => colour("muted"),
    font: "11px system-ui, sans-serif",
    ticks: { show: false },
    grid: { stroke: () => colour("grid"), width: 1 },
  };
  return {
    width: 300,
    height: 160,
    padding: [8, 6, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
    scales: {
      x: { range: (plot, first, last) => [Math.min(first, last - 30), last] },
      y: { range: (plot, low, high) => [0, Math.max(4, (high ?? 0) * 1.1)] },
    },
    axes: [
      { ...axis, size: 26, gap: 9, space: 70, grid: { show: false },
        values: (plot, ticks) => ticks.map((at) => (fits(plot, at) ? clock(new Date(at * 1000)) : "")) },
      { ...axis, size: 42, space: 28, values: (plot, ticks) => ticks.map(rate) },
    ],
    series: [{}, ...series.map(([id, , hue], i) => ({
      stroke: () => colour(hue),
      fill: () => colour(hue) + (i === 0 ? "18" : "00"),
      width: 1.75,
      dash: DASHES[id]?.map((length) => length * devicePixelRatio),
      points: { show: false },
    }))],
    hooks: { setCursor: [onCursor] },
  };
}

function createChart([title, series]) {
  const values = series.map(([id]) => element("span", { id: "rate-" + id }));
  const legend = series.map(([, label, hue, meaning], i) => {
    const entry = element("div", { title: meaning }, element("span", { className: "status" }, label), values[i]);
    entry.style.setProperty("--tone", `var(--${hue})`);
    return entry;
  });
  const unit = element("span", { className: "unit" });
  const area = element("div", { className: "plot", ariaHidden: "true" });
  $("charts").append(element("section", { className: "card" },
    element("h3", {}, title, unit), area, element("div", { className: "legend" }, ...legend)));

  let shown = [];
  const showValues = (plot) => {
    const pointed = shown[plot.cursor.idx];
    setText(unit, pointed ? `per second, at ${clock(new Date(pointed.at * 1000))}` : "per second");
    series.forEach(([id], i) => setText(values[i], rate((pointed ?? shown.at(-1))?.[id])));
  };
  const plot = new uPlot(plotOptions(series, showValues), null, area);
  new ResizeObserver(() => {
    if (area.clientWidth) plot.setSize({ width: area.clientWidth, height: area.clientHeight });
  }).observe(area);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plot.redraw());

  return (points) => {
    shown = points;
    // A red line along the axis would draw the eye to something that has not happened.
    const drawn = series.map(([id]) => points.some((point) => point[id] > 0));
    const lines = series.map(([id], i) => points.map((point) => (drawn[i] ? point[id] ?? null : null)));
    area.classList.toggle("idle", !drawn.includes(true));
    plot.setData([points.map((point) => point.at), ...lines]);
    showValues(plot);
  };
}

const charts = CHARTS.map(createChart);
