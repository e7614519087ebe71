// The Hands page: move the cut through the tree, merge piles and name them.

import { act, call, leave, on } from "./api.js";
import { track } from "./boxes.js";
import { markSaved } from "./drafts.js";
import { changeQuery, refresh } from "./live.js";

const TREE_WIDTH = 1000; // in the units of its SVG

const tree = document.getElementById("tree");
// The height of the cut that gives one pile, two piles, and so on.
const cutHeights = JSON.parse(document.getElementById("cuts")?.textContent ?? "[]");
const countFields = document.querySelectorAll("[data-hands]");

// Documents stay unticked when the piles are drawn again. One checkbox may stand for several.
const untickedIds = new Set();

on("change", "[name=documents]", (checkbox) => {
  for (const id of checkbox.value.split(",")) {
    if (checkbox.checked) untickedIds.delete(id);
    else untickedIds.add(id);
  }
});

document.addEventListener("refreshed", ({ detail }) => {
  const hasSortingEnded = !tree && detail.freshPage.getElementById("tree");
  if (hasSortingEnded) location.reload();
  for (const checkbox of document.querySelectorAll("[name=documents]")) {
    checkbox.checked = !checkbox.value.split(",").some((id) => untickedIds.has(id));
  }
});

function showCut(pileCount) {
  for (const field of countFields) field.value = pileCount;
  tree.querySelector(".cut").setAttribute("d", `M0 ${cutHeights[pileCount - 1]}H${TREE_WIDTH}`);
}

function applyCut() {
  return changeQuery({ hands: countFields[0].value, split: null, merge: null, page: null, pile: null });
}

/** Return the number of piles whose cut lies nearest to a height in the tree. */
function pileCountAt(y) {
  let nearest = 0;
  for (const [index, height] of cutHeights.entries()) {
    if (Math.abs(height - y) < Math.abs(cutHeights[nearest] - y)) nearest = index;
  }
  return nearest + 1;
}

on("input", "[data-hands]", (field) => {
  if (field.value && field.checkValidity()) showCut(field.value);
});

on("change", "[data-hands]", async (field) => {
  if (field.value && field.reportValidity()) await applyCut();
});

on("pointerdown", "#tree svg", async (svg, press) => {
  await track(svg, press, ({ y }) => showCut(pileCountAt(y)));
  await applyCut();
});

act("click", "[data-sort]", async ({ dataset }) => {
  await call("POST", dataset.sort);
  await leave();
});

/** Give the writer in `field` to those of the documents that have `formerWriter`, which by default is none. */
async function nameDocuments(field, ids, formerWriter = "") {
  const writer = field.value;
  const documents = ids.filter(Boolean).map(Number);
  await call("POST", field.form.dataset.namePile, { documents, writer, was: formerWriter });
  markSaved(field, writer);
  await refresh("named");
}

act("submit", "[data-name-pile]", async (form) => {
  const tickedIds = new FormData(form).getAll("documents").flatMap((ids) => ids.split(","));
  await nameDocuments(form.elements.writer, tickedIds);
  const nextPileField = document.querySelector(`#${form.id} ~ form [name=writer]`);
  nextPileField?.focus({ preventScroll: true });
});

act("click", "[data-rename]", (button) => {
  const field = button.closest("li").querySelector("input");
  const ids = button.closest("[data-documents]").dataset.documents.split(",");
  return nameDocuments(field, ids, field.defaultValue);
});

on("keydown", "[data-new-name]", (field, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault(); // It would send the form, which names the ticked documents.
  field.closest("li").querySelector("button").click();
});

act("click", "[data-relabel]", async ({ dataset }) => {
  await call("PATCH", dataset.relabel, { writer: dataset.writer, was: { writer: dataset.was } });
  await refresh("named");
});
