// The Population page: fetch the groups, draw each plot as it comes into view, and save plots.

import { call, on, reporting } from "./api.js";
import * as plots from "./plots.js";
import "./query.js";

const source = document.getElementById("population").dataset.from;
const remark = document.getElementById("remark");
const fields = document.getElementById("query").elements;
const stale = new Set();
const visible = new Set();
let population;
let loading;

async function draw(figure) {
  if (!stale.delete(figure)) return;
  const { plot, descriptor } = figure.dataset;
  const canvas = figure.querySelector(".canvas");
  const { data, layout } = plots[plot](population, descriptor || fields.x.value, fields.y.value);
  const first = !canvas.data;
  await Plotly.react(canvas, data, layout, { displayModeBar: false, responsive: true });
  if (first) canvas.on("plotly_click", ({ points }) => location.assign(`/documents/${points[0].customdata}/`));
}

async function load() {
  loading?.abort();
  loading = new AbortController();
  remark.textContent = "Drawing…";
  population = await call("GET", `${source}population/${location.search}`, null, { signal: loading.signal });
  const { count, drawn } = population;
  const sampled = drawn < count ? `A random ${drawn.toLocaleString("en")} are drawn, and the data downloads hold all. ` : "";
  remark.textContent = count ? `${sampled}Click a mark to open its document. Drag to zoom, and double-click to return.` : "";
  document.getElementById("plots").hidden = !count;
  if (!count) return;
  for (const figure of document.querySelectorAll(".plot")) stale.add(figure);
  await Promise.all([...visible].map(draw));
}

const watcher = new IntersectionObserver(
  (changes) => {
    for (const { target, isIntersecting } of changes) visible[isIntersecting ? "add" : "delete"](target);
    visible.forEach(reporting(draw));
  },
  { rootMargin: "300px" },
);
for (const figure of document.querySelectorAll(".plot")) watcher.observe(figure);

on("click", "[data-save]", async (button) => {
  const figure = button.closest(".plot");
  const { plot, descriptor } = figure.dataset;
  const format = button.dataset.save;
  if (format === "csv") {
    const query = new URLSearchParams(location.search);
    if (plot === "profiles") query.set("profiles", "true");
    return location.assign(`${source}export/csv/?${query}`);
  }
  await draw(figure);
  const options = { format, filename: descriptor || plot, width: 1000, scale: format === "png" ? 2 : 1 };
  await Plotly.downloadImage(figure.querySelector(".canvas"), options);
});

document.addEventListener("refreshed", reporting(load));
reporting(load)();
