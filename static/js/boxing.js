// A page under a box, whose edges are dragged or typed.

import { on } from "./api.js";
import { dragBox, showBox } from "./boxes.js";

const svg = document.querySelector("#boxed svg");
const edgeFields = [...document.getElementsByName("edge")]; // in per cent

function typedBox() {
  return edgeFields.map((field) => Number((field.value / 100).toFixed(4)));
}

/** Return the page number in a form, if it has one, and the box. */
export function placeIn(form) {
  return { page: form.elements.page?.value, box: typedBox() };
}

/** Tell whether a box covers the whole page, as it does until one is drawn. */
export function isWholePage(box) {
  return box.join() === "0,0,1,1";
}

function showTypedBox() {
  const box = typedBox();
  if (!isWholePage(box)) showBox(svg, box);
}

on("change", ".edges [name=page]", (input) => {
  if (!input.reportValidity()) return;
  const image = document.querySelector("#boxed img");
  const [address] = image.src.split("?");
  image.src = `${address}?page=${input.value}`;
});

on("input", "[name=edge]", showTypedBox);

on("pointerdown", "#boxed svg", async (_svg, press) => {
  const box = await dragBox(svg, press);
  if (!box) return;
  for (const [index, edge] of box.entries()) edgeFields[index].value = (100 * edge).toFixed(2);
});

if (svg) showTypedBox();
