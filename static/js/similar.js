// The page of similar hands: a file to search for, and a box drawn on the page.

import { on } from "./api.js";
import { dragBox } from "./boxes.js";
import { takeDrops } from "./drops.js";
import { changeQuery, heldUpload } from "./live.js";
import "./query.js";

const fields = document.getElementById("query").elements;

/** Change what is searched for. The filter form gets the changes too, so that a change of filters keeps them. */
function searchFor(changes) {
  for (const [name, value] of Object.entries(changes)) fields[name].value = value ?? "";
  return changeQuery({ ...changes, match: null });
}

function searchForFile(file) {
  if (!file) return;
  heldUpload.body = new FormData();
  heldUpload.body.set("file", file);
  return searchFor({ document: null, box: null, sheet: null });
}

takeDrops(document.getElementById("file-zone"), ({ files }) => searchForFile(files[0]));
on("change", "#file", (input) => searchForFile(input.files[0]));
on("change", "#sheet-number", (input) => searchFor({ sheet: input.value, box: null }));
on("click", "#unbox", () => searchFor({ box: null }));

on("submit", "#edges", (form) => {
  const box = [...form.querySelectorAll("input")].map((field) => field.value / 100);
  return searchFor({ box: box.join() });
});

on("pointerdown", "#subject svg", async (svg, press) => {
  const box = await dragBox(svg, press);
  if (box) await searchFor({ box: box.map((edge) => edge.toFixed(3)).join() });
});
