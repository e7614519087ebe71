// A population as Plotly figures. Every mark carries its document's id as `customdata`.

import { clamp, HALF_TURN } from "./numbers.js";

const COLOURS = ["#9a2f1c", "#0072b2", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#332288", "#777777", "#222222"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "cross", "triangle-down", "star", "x", "pentagon"];
const DASHES = ["solid", "dash", "dot", "dashdot", "longdash", "longdashdot"];
const INK_COLOUR = "#26211a";
const GRID_COLOUR = "#ece7db";
const ANGLES = [...Array(HALF_TURN).keys()];

const MAX_NAME_LENGTH = 28; // characters. A longer name of a group loses its middle.
const NAME_END_LENGTH = 13;
const PLOT_HEIGHT_PX = 460;
const PHONE_WIDTH_PX = 700;
const LEGEND_LINE_PX = 22;
const VIOLIN_MARGINS_PX = 150;
const VIOLIN_HEIGHT_PX = 55;

const descriptors = JSON.parse(document.getElementById("declarations").textContent);

/** Escape a text, since Plotly reads its texts as a kind of HTML. */
function escapeHtml(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function shortName({ name }) {
  if (name.length <= MAX_NAME_LENGTH) return escapeHtml(name);
  return escapeHtml(`${name.slice(0, NAME_END_LENGTH)}…${name.slice(-NAME_END_LENGTH)}`);
}

function legendName(group) {
  return `${shortName(group)} (${group.count})`;
}

function hoverText({ title, writer }) {
  return writer ? `${escapeHtml(title)}<br>Writer ${escapeHtml(writer)}` : escapeHtml(title);
}

function axis(title, options) {
  return { title: { text: title }, automargin: true, zeroline: false, gridcolor: GRID_COLOUR, ...options };
}

function descriptorAxis(name) {
  const { label, unit } = descriptors[name];
  return axis(`${label} (${unit.trim()})`);
}

function layout(options) {
  return {
    font: { family: "system-ui, sans-serif", size: 13, color: INK_COLOUR },
    margin: { t: 10, r: 30, b: 45, l: 55 },
    hovermode: "closest",
    legend: { orientation: "h", y: 1, yanchor: "bottom" },
    ...options,
  };
}

function layoutWithLegend(groups, xaxis, yaxis) {
  // On a phone, each group takes a line of the legend.
  const legendHeight = innerWidth < PHONE_WIDTH_PX ? LEGEND_LINE_PX * groups.length : 0;
  return layout({ xaxis, yaxis, showlegend: groups.length > 1, height: PLOT_HEIGHT_PX + legendHeight });
}

/** Return a trace with a mark for each document of a group that has a value of the one or two descriptors. */
function markerTrace(group, groupIndex, descriptorNames, markerSize) {
  const isMeasured = (mark) => descriptorNames.every((name) => mark.values[name] !== null);
  const marks = group.documents.filter(isMeasured);
  const [x, y] = descriptorNames.map((name) => marks.map((mark) => mark.values[name]));
  return {
    x,
    y,
    name: legendName(group),
    text: marks.map(hoverText),
    customdata: marks.map((mark) => mark.id),
    marker: { color: COLOURS[groupIndex], symbol: SYMBOLS[groupIndex], size: markerSize, opacity: 0.7 },
  };
}

/** Return all profiles of a group as one trace with gaps. A trace for each would take ten times as long to draw. */
function documentProfilesTrace(group, groupIndex, opacity) {
  const columns = { x: [], y: [], text: [], customdata: [] };
  for (const mark of group.documents) {
    const text = hoverText(mark);
    for (const [angle, share] of mark.profile.entries()) {
      columns.x.push(angle);
      columns.y.push(100 * share);
      columns.text.push(text);
      columns.customdata.push(mark.id);
    }
    for (const column of Object.values(columns)) column.push(null);
  }
  const alpha = Math.round(255 * opacity);
  return {
    ...columns,
    mode: "lines",
    line: { color: COLOURS[groupIndex] + alpha.toString(16).padStart(2, "0"), width: 1 },
    hovertemplate: "%{text}<br>%{y:.2f}% at %{x}°<extra></extra>",
    legendgroup: `${groupIndex}`,
    showlegend: false,
  };
}

function meanProfileTrace(group, groupIndex, groupCount) {
  const colour = groupCount > 1 ? COLOURS[groupIndex] : INK_COLOUR;
  return {
    x: ANGLES,
    y: group.mean_profile.map((share) => 100 * share),
    name: legendName(group),
    mode: "lines",
    line: { color: colour, width: 3, dash: DASHES[groupIndex % DASHES.length] },
    hoverinfo: "skip",
    legendgroup: `${groupIndex}`,
  };
}

/** Return the figure of every document's orientation profile, with the mean of each group. */
export function profiles({ groups, drawn }) {
  // The more lines there are, the fainter each is.
  const opacity = clamp(2.5 / Math.sqrt(drawn), 0.06, 0.6);
  const documentTraces = groups.map((group, index) => documentProfilesTrace(group, index, opacity));
  const meanTraces = groups.map((group, index) => meanProfileTrace(group, index, groups.length));
  const xaxis = axis("Angle from the baseline", {
    range: [0, HALF_TURN],
    tickvals: [0, 45, 90, 135, 180],
    ticktext: ["0° —", "45° /", "90° |", "135° \\", "180° —"],
  });
  const yaxis = axis("% of the contour", { rangemode: "tozero" });
  return { data: [...documentTraces, ...meanTraces], layout: layoutWithLegend(groups, xaxis, yaxis) };
}

/** Return the scatter plot of two descriptors, which are given by name. */
export function scatter({ groups }, xName, yName) {
  const data = groups.map((group, index) => ({
    ...markerTrace(group, index, [xName, yName], 7),
    mode: "markers",
    hovertemplate: "%{text}<br>%{x:.3~f}, %{y:.3~f}<extra></extra>",
  }));
  return { data, layout: layoutWithLegend(groups, descriptorAxis(xName), descriptorAxis(yName)) };
}

/** Return the figure of one descriptor's distribution: for each group, half a violin and its documents. */
export function distribution({ groups }, name) {
  const data = groups.map((group, index) => ({
    ...markerTrace(group, index, [name], 5),
    type: "violin",
    orientation: "h",
    y0: index,
    side: "negative",
    width: 1.1,
    points: "all",
    pointpos: 0.4,
    jitter: 0.45,
    spanmode: "hard",
    meanline: { visible: true },
    line: { color: COLOURS[index], width: 1 },
    hoveron: "points",
    hovertemplate: "%{text}<br>%{x:.3~f}<extra></extra>",
  }));
  const hasValues = data.some((trace) => trace.x.length);
  const xaxis = { ...descriptorAxis(name), visible: hasValues };
  const yaxis = axis("", {
    tickvals: [...groups.keys()],
    ticktext: groups.map(shortName),
    range: [groups.length - 0.5, -0.65],
    visible: groups.length > 1,
  });
  const text = hasValues ? "" : "Not measured on any of these documents";
  const annotations = [{ text, xref: "paper", yref: "paper", x: 0.5, y: 0.5, showarrow: false }];
  const height = VIOLIN_MARGINS_PX + VIOLIN_HEIGHT_PX * groups.length;
  return { data, layout: layout({ xaxis, yaxis, annotations, height, showlegend: false }) };
}
