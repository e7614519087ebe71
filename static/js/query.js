// The filter form: it keeps the address, the histogram sliders and the results in step.

import { on } from "./api.js";
import { refresh } from "./live.js";

const form = document.getElementById("query");
const controls = document.getElementById("controls");
let moved;

function parts(slider) {
  return ["[type=range]", "[type=number]", "rect"].map((kind) => [...slider.querySelectorAll(kind)]);
}

/** The typed limits are the truth. The thumbs and the bars follow them. */
function showLimits(slider) {
  const [thumbs, limits, bars] = parts(slider);
  const [least, most] = [thumbs[0].min, thumbs[0].max].map(Number);
  thumbs.forEach((thumb, end) => (thumb.value = limits[end].value || [least, most][end]));
  // Where both thumbs lie at the upper end, the lower one must be the one to grab.
  thumbs[0].style.zIndex = thumbs[0].valueAsNumber > (least + most) / 2 ? 1 : 0;
  bars.forEach((bar, at) => {
    const middle = least + ((at + 0.5) / bars.length) * (most - least);
    bar.classList.toggle("outside", middle < thumbs[0].valueAsNumber || middle > thumbs[1].valueAsNumber);
  });
}

function apply(_, { target }) {
  const address = `?${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}`;
  // Ten steps of one slider are one step back.
  if (address !== location.search) history[target === moved ? "replaceState" : "pushState"](null, "", address);
  moved = target.type === "range" && target;
  for (const link of document.querySelectorAll("#downloads a, #tabs [data-carries]")) link.search = address;
  return refresh("query");
}

on("input", ".slider", (slider, { target }) => {
  const [thumbs, limits] = parts(slider);
  const end = thumbs.indexOf(target);
  if (end >= 0) {
    const value = Math[end ? "max" : "min"](...thumbs.map((thumb) => thumb.valueAsNumber));
    limits[end].value = value === Number(end ? target.max : target.min) ? "" : value;
  }
  showLimits(slider);
});
on("change", "#query, [form=query]", apply);
on("submit", "#query", apply);

// New documents change the histograms and the menus, but never under the reader's hand.
document.addEventListener("refreshed", ({ detail }) => {
  if (detail.cause !== "job" || controls.matches(":focus-within")) return;
  const fresh = detail.fresh.getElementById("controls");
  for (const slider of controls.querySelectorAll(".slider")) fresh.querySelector(`#${slider.id}`)?.toggleAttribute("open", slider.open);
  controls.innerHTML = fresh.innerHTML;
  controls.querySelectorAll(".slider").forEach(showLimits);
});
controls.querySelectorAll(".slider").forEach(showLimits);
document.getElementById("filter-panel").open = !matchMedia("(max-width: 46rem)").matches;
