// The comparison chart: add crops, find a form elsewhere, and draw arrows.

import { act, call, on } from "./api.js";
import { drag } from "./boxes.js";
import { isWholePage, placeIn } from "./boxing.js";
import { changeQuery, refresh } from "./live.js";

const form = document.getElementById("cropping");

/** Refresh the chart alone, so that Rex does not search again for the forms that it has found. */
function redrawChart() {
  return refresh("chart", location.pathname, "#chart");
}

async function addCrop(exhibitId, place) {
  const { row } = form.elements;
  if (!row.value.trim()) {
    row.focus();
    throw new Error("Name the row first, such as “g” or “the”.");
  }
  await call("POST", `/api/exhibits/${exhibitId}/crops/`, { ...place, row: row.value });
  await redrawChart();
}

function cropAround(element) {
  const { crop, arrows } = element.closest("[data-crop]").dataset;
  return { address: crop, arrows: JSON.parse(arrows) };
}

async function setArrows(crop, arrows) {
  await call("PATCH", crop.address, { arrows });
  await redrawChart();
}

act("submit", "#cropping", (_form, { submitter }) => {
  const place = placeIn(form);
  if (isWholePage(place.box)) throw new Error("Drag a box on the page first.");
  if (submitter?.value === "find") {
    return changeQuery({ exhibit: form.dataset.exhibit, page: place.page, box: place.box.join() });
  }
  return addCrop(form.dataset.exhibit, place);
});

act("click", "[data-found]", async (button) => {
  const { found: exhibitId, page, box } = button.dataset;
  await addCrop(exhibitId, { page, box: box.split(",").map(Number) });
  button.disabled = true;
  button.textContent = "Added";
});

// Enter in the resolution field must not send its form.
on("submit", "#source", () => {});

on("change", "#source [name=exhibit]", ({ value }) => location.assign(`?exhibit=${value}`));

on("change", "#source [name=dpi]", async (input) => {
  await call("PATCH", input.dataset.to, { dpi: input.value || null });
  await redrawChart();
});

act("click", "[data-unarrow]", (button) => setArrows(cropAround(button), []));

act("click", "[data-uncrop]", async (button) => {
  await call("DELETE", cropAround(button).address);
  await redrawChart();
});

on("pointerdown", "[data-crop] svg", async (svg, press) => {
  const ends = await drag(svg, press, (start, end) => {
    const percentages = [...start, ...end].map((share) => 100 * share);
    svg.querySelector("path").setAttribute("d", `M${percentages}`);
  });
  if (!ends) return;
  const crop = cropAround(svg);
  await setArrows(crop, [...crop.arrows, ends.flat()]);
});
