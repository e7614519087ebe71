// The page of similar hands: a file to search for, and a box drawn on the page.

import { on } from "./api.js";
import { dragBox } from "./boxes.js";
import { takeDrops } from "./drops.js";
import { go, held } from "./live.js";
import "./query.js";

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

on("pointerdown", "#subject svg", async (svg, down) => {
  const box = await dragBox(svg, down);
  if (box) await searchFor({ box: box.map((edge) => edge.toFixed(3)).join() });
});
