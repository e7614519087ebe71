// Preparing a page: regions, its turn and its ink, each shown before it is applied.

import { act, call, latest, leave, on } from "./api.js";
import { drag, sharesOn } from "./boxes.js";
import "./live.js";

const { to } = document.getElementById("preparing").dataset;
const image = document.querySelector("#leaf img");
const { corners } = document.getElementById("region").elements;
const { turn, threshold } = document.getElementById("adjust").elements;

const turned = () => turn.valueAsNumber !== Number(turn.defaultValue);

async function apply(action, changes) {
  if (action !== "adjust" && turned()) throw new Error("Apply the turn first.");
  await call("POST", `${to}${action}/`, { ...changes, last: document.getElementById("last").value || null });
  await leave();
}

function outline(points) {
  if (points) corners.value = points.map((point) => point.map((share) => (100 * share).toFixed(1))).join(" ");
  document.querySelector("#leaf .box").setAttribute("points", typed().flat().map((share) => 100 * share).join());
}

function typed() {
  const numbers = corners.value.split(/[\s,;]+/).filter(Boolean).map((number) => number / 100);
  const points = numbers.flatMap((x, at) => (at % 2 ? [] : [[x, numbers[at + 1]]]));
  return points.filter((point) => point.every(Number.isFinite));
}

const preview = latest(() => {
  document.getElementById("kept").style.display = turned() ? "none" : "";
  image.src = new URL(`?ink&turn=${turn.value || 0}&threshold=${threshold.value}`, image.src);
  return image.decode().catch(() => {});
});

on("pointerdown", "#leaf svg", async (svg, down) => {
  const box = ([left, top], [right, foot]) => outline([[left, top], [right, top], [right, foot], [left, foot]]);
  if (!(await drag(svg, down, box))) outline([...typed(), sharesOn(svg, down)]);
});
on("input", "[name=corners]", () => outline());
on("reset", "#region", () => outline([]));
act("submit", "#region", (form, { submitter }) => {
  if (typed().length < 3) throw new Error("A region needs three corners or more.");
  return apply("regions", { ...Object.fromEntries(new FormData(form)), corners: typed(), use: submitter.value });
});
on("input", "[name=turn], [name=threshold]", preview);
on("click", "#quarter", () => {
  turn.value = ((turn.valueAsNumber || 0) + 90) % 360;
  return preview();
});
act("submit", "#adjust", (form) => {
  // A range of pages gets what was changed here, or everything if nothing was.
  const boxes = [...form.querySelectorAll("[name=zones]")];
  const all = [
    [turned(), { turn: turn.value }],
    [threshold.valueAsNumber !== Number(threshold.defaultValue), { threshold: threshold.value }],
    [boxes.some((box) => box.checked !== box.defaultChecked), boxes.length && { zones: new FormData(form).getAll("zones") }],
  ];
  const changed = all.filter(([differs]) => differs);
  return apply("adjust", Object.assign({}, ...(changed.length ? changed : all).map(([, change]) => change)));
});
on("input", "#split [name=at]", ({ value }) => document.getElementById("gutter").setAttribute("d", `M${100 * value} 0V100`));
act("submit", "#split", ({ elements }) => apply("split", { at: elements.at.value, right_first: elements.right_first.checked }));
