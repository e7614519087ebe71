// A page under a box, whose edges are dragged or typed.

import { on } from "./api.js";
import { dragBox, showBox } from "./boxes.js";

const svg = document.querySelector("#boxed svg");
const edges = [...document.getElementsByName("edge")];
const box = () => edges.map((edge) => Number((edge.value / 100).toFixed(4)));

export function placeIn(form) {
  return { page: form.elements.page?.value, box: box() };
}

function show() {
  if (box().join() !== "0,0,1,1") showBox(svg, box());
}

on("change", ".edges [name=page]", (input) => {
  const image = document.querySelector("#boxed img");
  if (input.reportValidity()) image.src = `${image.src.split("?")[0]}?page=${input.value}`;
});
on("input", "[name=edge]", show);
on("pointerdown", "#boxed svg", async (_, down) => {
  (await dragBox(svg, down))?.forEach((edge, at) => (edges[at].value = (100 * edge).toFixed(2)));
});
if (svg) show();
