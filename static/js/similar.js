// The page of similar hands: a file to search for, and a box drawn on the page.

import { on } from "./api.js";
import { takeDrops } from "./drops.js";
import { go, held } from "./live.js";
import "./query.js";

const LEAST_BOX = 0.02; // of the page. A smaller drag is a click.

const fields = document.getElementById("query").elements;

/** These belong to the form as well, so that a change of filters keeps them. */
function searchFor(changes) {
  for (const [name, value] of Object.entries(changes)) fields[name].value = value ?? "";
  return go({ ...changes, match: null });
}

function take(file) {
  if (!file) return;
  held.body = new FormData();
  held.body.set("file", file);
  return searchFor({ document: null, box: null, sheet: null });
}

takeDrops(document.getElementById("file-zone"), ({ files }) => take(files[0]));
on("change", "#file", (input) => take(input.files[0]));
on("change", "#sheet-number", (input) => searchFor({ sheet: input.value, box: null }));
on("click", "#unbox", () => searchFor({ box: null }));
on("submit", "#edges", (form) => searchFor({ box: [...form.querySelectorAll("input")].map((edge) => edge.value / 100).join() }));

on("pointerdown", "#subject svg", (svg, down) => {
  const { width, height } = svg.viewBox.baseVal;
  const frame = svg.querySelector(".box");
  const at = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    return [x / width, y / height].map((share) => Math.min(Math.max(share, 0), 1));
  };
  const start = at(down);
  let box;
  svg.setPointerCapture(down.pointerId);
  svg.onpointermove = (event) => {
    const edges = ["min", "max"].flatMap((end) => at(event).map((share, axis) => Math[end](share, start[axis])));
    if (Math.min(edges[2] - edges[0], edges[3] - edges[1]) < LEAST_BOX) return;
    box = edges;
    const sides = { x: box[0], y: box[1], width: box[2] - box[0], height: box[3] - box[1] };
    for (const [name, share] of Object.entries(sides)) frame.setAttribute(name, `${100 * share}%`);
  };
  return new Promise((resume) => (svg.onlostpointercapture = resume)).then(() => {
    svg.onpointermove = null;
    return box && searchFor({ box: box.map((edge) => edge.toFixed(3)).join() });
  });
});
