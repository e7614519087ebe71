// The comparison chart: add crops, find a form elsewhere, and draw arrows.

import { act, call, on } from "./api.js";
import { drag } from "./boxes.js";
import { placeIn } from "./boxing.js";
import { go, refresh } from "./live.js";

const form = document.getElementById("cropping");

async function add(exhibit, place) {
  const { row } = form.elements;
  if (!row.value.trim()) {
    row.focus();
    throw new Error("Name the row first, such as “g” or “the”.");
  }
  await call("POST", `/api/exhibits/${exhibit}/crops/`, { ...place, row: row.value });
  await redraw();
}

/** Without searching again for what has been found. */
function redraw() {
  return refresh("chart", location.pathname, "#chart");
}

async function change(within, changes) {
  await call(changes ? "PATCH" : "DELETE", within.closest("[data-crop]").dataset.crop, changes);
  await redraw();
}

act("submit", "#cropping", (_, { submitter }) => {
  const place = placeIn(form);
  if (place.box.join() === "0,0,1,1") throw new Error("Drag a box on the page first.");
  if (submitter?.value === "find") return go({ exhibit: form.dataset.exhibit, page: place.page, box: place.box.join() });
  return add(form.dataset.exhibit, place);
});
act("click", "[data-found]", async (button) => {
  const { found, page, box } = button.dataset;
  await add(found, { page, box: box.split(",").map(Number) });
  Object.assign(button, { disabled: true, textContent: "Added" });
});
on("submit", "#source", () => {});
on("change", "#source [name=exhibit]", ({ value }) => location.assign(`?exhibit=${value}`));
on("change", "#source [name=dpi]", async (input) => {
  await call("PATCH", input.dataset.to, { dpi: input.value || null });
  await redraw();
});
act("click", "[data-unarrow]", (button) => change(button, { arrows: [] }));
act("click", "[data-uncrop]", (button) => change(button));
on("pointerdown", "[data-crop] svg", async (svg, down) => {
  const ends = await drag(svg, down, (...both) => svg.firstChild.setAttribute("d", `M${both.flat().map((share) => 100 * share)}`));
  if (ends) await change(svg, { arrows: [...JSON.parse(svg.closest("[data-crop]").dataset.arrows), ends.flat()] });
});
