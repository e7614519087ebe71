// A population as Plotly figures. Every mark carries its document's id as `customdata`.

const COLOURS = ["#9a2f1c", "#0072b2", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#332288", "#777777", "#222222"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "cross", "triangle-down", "star", "x", "pentagon"];
const DASHES = ["solid", "dash", "dot", "dashdot", "longdash", "longdashdot"];
const ANGLES = [...Array(180).keys()];

const descriptors = JSON.parse(document.getElementById("declarations").textContent);

/** Plotly reads its texts as a kind of HTML. */
function plain(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function short(text) {
  return plain(text.length > 28 ? `${text.slice(0, 13)}…${text.slice(-13)}` : text);
}

function caption(mark) {
  return plain(mark.title) + (mark.writer && `<br>Writer ${plain(mark.writer)}`);
}

function axis(text, more) {
  return { title: { text }, automargin: true, zeroline: false, gridcolor: "#ece7db", ...more };
}

function axisOf(name) {
  return axis(`${descriptors[name].label} (${descriptors[name].unit.trim()})`);
}

function layout(groups, more) {
  return {
    font: { family: "system-ui, sans-serif", size: 13, color: "#26211a" },
    margin: { t: 10, r: 30, b: 45, l: 55 },
    hovermode: "closest",
    showlegend: groups.length > 1,
    legend: { orientation: "h", y: 1, yanchor: "bottom" },
    ...more,
  };
}

/** On a phone, each group takes a line of the legend. */
function tall(groups) {
  return 460 + (innerWidth < 700 ? 22 * groups.length : 0);
}

function marksOf(group, at, names) {
  const marks = group.documents.filter((mark) => names.every((name) => mark.values[name] !== null));
  const [x, y] = names.map((name) => marks.map((mark) => mark.values[name]));
  return {
    x,
    y,
    name: `${short(group.name)} (${group.count})`,
    text: marks.map(caption),
    customdata: marks.map((mark) => mark.id),
    marker: { color: COLOURS[at], symbol: SYMBOLS[at], size: 7, opacity: 0.7 },
  };
}

export function profiles({ groups, drawn }) {
  const opacity = Math.min(0.6, Math.max(0.06, 2.5 / Math.sqrt(drawn)));
  const alpha = Math.round(255 * opacity).toString(16).padStart(2, "0");
  // One trace to a group, with gaps between documents: a trace each would take ten times as long.
  const thin = groups.map(({ documents }, at) => {
    const along = (cell) => documents.flatMap((mark) => [...mark.profile.map((share, angle) => cell(mark, share, angle)), null]);
    const captions = new Map(documents.map((mark) => [mark, caption(mark)]));
    return {
      x: along((mark, share, angle) => angle),
      y: along((mark, share) => 100 * share),
      text: along((mark) => captions.get(mark)),
      customdata: along((mark) => mark.id),
      mode: "lines",
      line: { color: COLOURS[at] + alpha, width: 1 },
      hovertemplate: "%{text}<br>%{y:.2f}% at %{x}°<extra></extra>",
      legendgroup: `${at}`,
      showlegend: false,
    };
  });
  const means = groups.map((group, at) => ({
    x: ANGLES,
    y: group.mean_profile.map((share) => 100 * share),
    name: `${short(group.name)} (${group.count})`,
    mode: "lines",
    line: { color: groups.length > 1 ? COLOURS[at] : "#26211a", width: 3, dash: DASHES[at % DASHES.length] },
    hoverinfo: "skip",
    legendgroup: `${at}`,
  }));
  const ticks = { range: [0, 180], tickvals: [0, 45, 90, 135, 180], ticktext: ["0° —", "45° /", "90° |", "135° \\", "180° —"] };
  const xaxis = axis("Angle from the baseline", ticks);
  const yaxis = axis("% of the contour", { rangemode: "tozero" });
  return { data: [...thin, ...means], layout: layout(groups, { xaxis, yaxis, height: tall(groups) }) };
}

export function scatter({ groups }, x, y) {
  const hovertemplate = "%{text}<br>%{x:.3~f}, %{y:.3~f}<extra></extra>";
  const data = groups.map((group, at) => ({ ...marksOf(group, at, [x, y]), mode: "markers", hovertemplate }));
  return { data, layout: layout(groups, { xaxis: axisOf(x), yaxis: axisOf(y), height: tall(groups) }) };
}

export function distribution({ groups }, name) {
  const data = groups.map((group, at) => ({
    ...marksOf(group, at, [name]),
    type: "violin",
    orientation: "h",
    y0: at,
    side: "negative",
    width: 1.1,
    points: "all",
    pointpos: 0.4,
    jitter: 0.45,
    spanmode: "hard",
    meanline: { visible: true },
    line: { color: COLOURS[at], width: 1 },
    hoveron: "points",
    hovertemplate: "%{text}<br>%{x:.3~f}<extra></extra>",
  }));
  for (const trace of data) trace.marker.size = 5;
  const names = { tickvals: [...groups.keys()], ticktext: groups.map((group) => short(group.name)) };
  const yaxis = axis("", { ...names, range: [groups.length - 0.5, -0.65], visible: groups.length > 1 });
  const text = data.some((trace) => trace.x.length) ? "" : "Not measured on any of these documents";
  const annotations = [{ text, xref: "paper", yref: "paper", x: 0.5, y: 0.5, showarrow: false }];
  const height = 150 + 55 * groups.length;
  return { data, layout: layout([], { xaxis: { ...axisOf(name), visible: !text }, yaxis, annotations, height }) };
}
