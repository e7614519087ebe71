// The Hands page: move the cut, merge piles and name them.

import { call, on } from "./api.js";
import { track } from "./boxes.js";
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
on("click", "[data-sort]", async ({ dataset }) => {
  await call("POST", dataset.sort);
  location.reload();
});

on("submit", "[data-name-pile]", async (form) => {
  const given = new FormData(form);
  const documents = given.getAll("documents").flatMap((ids) => ids.split(",")).filter(Boolean).map(Number);
  await call("POST", form.dataset.namePile, { documents, writer: given.get("writer") });
  await refresh("named");
  document.querySelector(`#${form.id} ~ form [name=writer]`)?.focus({ preventScroll: true });
});
on("click", "[data-relabel]", async ({ dataset }) => {
  await call("PATCH", dataset.relabel, { writer: dataset.writer, was: { writer: dataset.was } });
  await refresh("named");
});
