// The Population page: fetch the groups, draw each plot as it comes into view, and save plots.

import { call, on, reporting } from "./api.js";
import { distribution, profiles, scatter } from "./plots.js";
import "./query.js";

const PLOTS = { profiles, scatter, distribution }; // by a figure's data-plot
const DRAWING_MARGIN = "300px"; // A plot is drawn when it comes this near to the view.
const SAVED_WIDTH_PX = 1000;
const PNG_SCALE = 2;

const collectionAddress = document.getElementById("population").dataset.from;
const remark = document.getElementById("remark");
const fields = document.getElementById("query").elements;
const staleFigures = new Set();
const visibleFigures = new Set();
let population;
let currentLoad; // its AbortController

async function drawIfStale(figure) {
  if (!staleFigures.has(figure)) return;
  staleFigures.delete(figure);

  const { plot, descriptor } = figure.dataset;
  const canvas = figure.querySelector(".canvas");
  const { data, layout } = PLOTS[plot](population, descriptor || fields.x.value, fields.y.value);
  const isFirstDrawing = !canvas.data;
  await Plotly.react(canvas, data, layout, { displayModeBar: false, responsive: true });
  if (isFirstDrawing) {
    canvas.on("plotly_click", ({ points }) => location.assign(`/documents/${points[0].customdata}/`));
  }
}

function remarkOn({ count, drawn }) {
  if (!count) return "";
  const hint = "Click a mark to open its document. Drag to zoom, and double-click to return.";
  if (drawn < count)
    return `A random ${drawn.toLocaleString("en")} are drawn, and the data downloads hold all. ${hint}`;
  return hint;
}

async function loadPopulation() {
  currentLoad?.abort();
  currentLoad = new AbortController();
  remark.textContent = "Drawing…";
  const address = `${collectionAddress}population/${location.search}`;
  population = await call("GET", address, null, { signal: currentLoad.signal });
  remark.textContent = remarkOn(population);
  document.getElementById("plots").hidden = !population.count;
  if (!population.count) return;
  for (const figure of document.querySelectorAll(".plot")) staleFigures.add(figure);
  await Promise.all([...visibleFigures].map(drawIfStale));
}

function onVisibilityChange(changes) {
  for (const { target, isIntersecting } of changes) {
    if (isIntersecting) visibleFigures.add(target);
    else visibleFigures.delete(target);
  }
  for (const figure of visibleFigures) reporting(drawIfStale)(figure);
}

const observer = new IntersectionObserver(onVisibilityChange, { rootMargin: DRAWING_MARGIN });
for (const figure of document.querySelectorAll(".plot")) observer.observe(figure);

on("click", "[data-save]", async (button) => {
  const figure = button.closest(".plot");
  const { plot, descriptor } = figure.dataset;
  const format = button.dataset.save;
  if (format === "csv") {
    const query = new URLSearchParams(location.search);
    if (plot === "profiles") query.set("profiles", "true");
    return location.assign(`${collectionAddress}export/csv/?${query}`);
  }
  await drawIfStale(figure);
  await Plotly.downloadImage(figure.querySelector(".canvas"), {
    format,
    filename: descriptor || plot,
    width: SAVED_WIDTH_PX,
    scale: format === "png" ? PNG_SCALE : 1,
  });
});

document.addEventListener("refreshed", reporting(loadPopulation));
reporting(loadPopulation)();
