// The Hands page: move the cut, merge piles and name them.

import { act, call, leave, on } from "./api.js";
import { track } from "./boxes.js";
import { markSaved } from "./drafts.js";
import { go, refresh } from "./live.js";

const tree = document.getElementById("tree");
const cuts = JSON.parse(document.getElementById("cuts")?.textContent ?? "[]");
const controls = document.querySelectorAll("[data-hands]");

const unticked = new Set(); // They stay so when the piles are drawn again.

on("change", "[name=documents]", (box) => {
  for (const id of box.value.split(",")) unticked[box.checked ? "delete" : "add"](id);
});
document.addEventListener("refreshed", ({ detail }) => {
  if (!tree && detail.fresh.getElementById("tree")) location.reload(); // The sorting has ended.
  for (const box of document.querySelectorAll("[name=documents]")) box.checked = !box.value.split(",").some((id) => unticked.has(id));
});

function show(count) {
  for (const control of controls) control.value = count;
  tree.querySelector(".cut").setAttribute("d", `M0 ${cuts[count - 1]}H1000`);
}

function cut() {
  return go({ hands: controls[0].value, split: null, merge: null, page: null, pile: null });
}

on("input", "[data-hands]", (control) => control.value && control.checkValidity() && show(control.value));
on("change", "[data-hands]", (control) => control.value && control.reportValidity() && cut());
on("pointerdown", "#tree svg", async (svg, down) => {
  await track(svg, down, ({ y }) => {
    show(1 + cuts.reduce((best, level, at) => (Math.abs(level - y) < Math.abs(cuts[best] - y) ? at : best), 0));
  });
  await cut();
});
act("click", "[data-sort]", async ({ dataset }) => {
  await call("POST", dataset.sort);
  await leave();
});

/** Give the writer in `field` to those of the documents whose writer `was` that, or who had none. */
async function name(field, documents, was = "") {
  const writer = field.value;
  await call("POST", field.form.dataset.namePile, { documents: documents.filter(Boolean).map(Number), writer, was });
  markSaved(field, writer);
  await refresh("named");
}

act("submit", "[data-name-pile]", async (form) => {
  const ticked = new FormData(form).getAll("documents").flatMap((ids) => ids.split(","));
  await name(form.elements.writer, ticked);
  document.querySelector(`#${form.id} ~ form [name=writer]`)?.focus({ preventScroll: true });
});
act("click", "[data-rename]", (button) => {
  const field = button.closest("li").querySelector("input");
  return name(field, button.closest("[data-documents]").dataset.documents.split(","), field.defaultValue);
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
