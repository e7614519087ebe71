// The filter form: it keeps the address, the histogram sliders and the results in step.

import { on } from "./api.js";
import { refresh } from "./live.js";

const form = document.getElementById("query");
const controls = document.getElementById("controls");
let lastMovedThumb = null;

function partsOf(slider) {
  const [lowerThumb, upperThumb] = slider.querySelectorAll("[type=range]");
  const [lowerLimit, upperLimit] = slider.querySelectorAll("[type=number]");
  const bars = [...slider.querySelectorAll("rect")];
  return { lowerThumb, upperThumb, lowerLimit, upperLimit, bars };
}

/** Make a slider's thumbs and bars follow its typed limits, which are what the form sends. */
function showLimits(slider) {
  const { lowerThumb, upperThumb, lowerLimit, upperLimit, bars } = partsOf(slider);
  const min = Number(lowerThumb.min);
  const max = Number(lowerThumb.max);
  lowerThumb.value = lowerLimit.value || min;
  upperThumb.value = upperLimit.value || max;
  // Where both thumbs lie at the upper end, the lower one must be the one to grab.
  lowerThumb.style.zIndex = lowerThumb.valueAsNumber > (min + max) / 2 ? 1 : 0;
  for (const [index, bar] of bars.entries()) {
    const middle = min + ((index + 0.5) / bars.length) * (max - min);
    bar.classList.toggle("outside", middle < lowerThumb.valueAsNumber || middle > upperThumb.valueAsNumber);
  }
}

function showAllLimits() {
  for (const slider of controls.querySelectorAll(".slider")) showLimits(slider);
}

function applyFilters(_form, { target }) {
  const filledFields = [...new FormData(form)].filter(([, value]) => value);
  const address = `?${new URLSearchParams(filledFields)}`;
  if (address !== location.search) {
    // Ten steps of one slider are one step back.
    if (target === lastMovedThumb) history.replaceState(null, "", address);
    else history.pushState(null, "", address);
  }
  lastMovedThumb = target.type === "range" ? target : null;
  for (const link of document.querySelectorAll("#downloads a, #tabs [data-carries]")) link.search = address;
  return refresh("query");
}

// A thumb cannot pass the other, and at its end of the slider it sets no limit.
on("input", ".slider", (slider, { target }) => {
  const { lowerThumb, upperThumb, lowerLimit, upperLimit } = partsOf(slider);
  if (target === lowerThumb) {
    const value = Math.min(lowerThumb.valueAsNumber, upperThumb.valueAsNumber);
    lowerLimit.value = value === Number(lowerThumb.min) ? "" : value;
  } else if (target === upperThumb) {
    const value = Math.max(lowerThumb.valueAsNumber, upperThumb.valueAsNumber);
    upperLimit.value = value === Number(upperThumb.max) ? "" : value;
  }
  showLimits(slider);
});
on("change", "#query, [form=query]", applyFilters);
on("submit", "#query", applyFilters);

// New documents change the histograms and the menus, but never under the reader's hand.
document.addEventListener("refreshed", ({ detail }) => {
  if (detail.cause !== "job" || controls.matches(":focus-within")) return;
  const freshControls = detail.freshPage.getElementById("controls");
  for (const slider of controls.querySelectorAll(".slider")) {
    freshControls.querySelector(`#${slider.id}`)?.toggleAttribute("open", slider.open);
  }
  controls.innerHTML = freshControls.innerHTML;
  showAllLimits();
});

showAllLimits();
const isNarrowScreen = matchMedia("(max-width: 46rem)").matches;
document.getElementById("filter-panel").open = !isNarrowScreen;
