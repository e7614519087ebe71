// Preparing a page: its regions, its turn and its ink, each shown before it is applied.

import { act, call, coalesced, leave, on } from "./api.js";
import { drag, sharesOn } from "./boxes.js";
import "./live.js";

const documentAddress = document.getElementById("preparing").dataset.to;
const image = document.querySelector("#leaf img");
const cornersField = document.getElementById("region").elements.corners; // in per cent
const { turn: turnField, threshold: thresholdField } = document.getElementById("adjust").elements;

function isChanged(numberField) {
  return numberField.valueAsNumber !== Number(numberField.defaultValue);
}

/** Apply an edit ("regions", "adjust" or "split") to this page, and to those up to the chosen last one. */
async function applyEdit(action, changes) {
  if (action !== "adjust" && isChanged(turnField)) throw new Error("Apply the turn first.");
  const last = document.getElementById("last").value || null;
  await call("POST", `${documentAddress}${action}/`, { ...changes, last });
  await leave();
}

/** Return the complete corners in their field, each as [x, y] in shares of the page. */
function typedCorners() {
  const numbers = cornersField.value.split(/[\s,;]+/).filter(Boolean);
  const corners = [];
  for (let index = 0; index + 1 < numbers.length; index += 2) {
    const corner = [numbers[index] / 100, numbers[index + 1] / 100];
    if (corner.every(Number.isFinite)) corners.push(corner);
  }
  return corners;
}

function showOutline() {
  const percentages = typedCorners().flatMap(([x, y]) => [100 * x, 100 * y]);
  document.querySelector("#leaf .box").setAttribute("points", percentages.join());
}

function setCorners(corners) {
  const formatCorner = ([x, y]) => `${(100 * x).toFixed(1)},${(100 * y).toFixed(1)}`;
  cornersField.value = corners.map(formatCorner).join(" ");
  showOutline();
}

function setRectangle([left, top], [right, foot]) {
  setCorners([
    [left, top],
    [right, top],
    [right, foot],
    [left, foot],
  ]);
}

const showPreview = coalesced(() => {
  // The stored regions do not fit the page at another turn.
  document.getElementById("kept").style.display = isChanged(turnField) ? "none" : "";
  image.src = new URL(`?ink&turn=${turnField.value || 0}&threshold=${thresholdField.value}`, image.src);
  return image.decode().catch(() => {});
});

/** Return what was changed in the form, or all its settings if nothing was. A range of pages gets just these. */
function adjustments(form) {
  const zoneBoxes = [...form.querySelectorAll("[name=zones]")];
  const settings = { turn: turnField.value, threshold: thresholdField.value };
  if (zoneBoxes.length) settings.zones = new FormData(form).getAll("zones");

  const changes = {};
  if (isChanged(turnField)) changes.turn = settings.turn;
  if (isChanged(thresholdField)) changes.threshold = settings.threshold;
  if (zoneBoxes.some((box) => box.checked !== box.defaultChecked)) changes.zones = settings.zones;
  return Object.keys(changes).length ? changes : settings;
}

on("pointerdown", "#leaf svg", async (svg, press) => {
  const ends = await drag(svg, press, setRectangle);
  // A click adds one corner to a polygon.
  if (!ends) setCorners([...typedCorners(), sharesOn(svg, press)]);
});

on("input", "[name=corners]", showOutline);
on("reset", "#region", () => setCorners([]));

act("submit", "#region", (form, { submitter }) => {
  const corners = typedCorners();
  if (corners.length < 3) throw new Error("A region needs three corners or more.");
  return applyEdit("regions", { ...Object.fromEntries(new FormData(form)), corners, use: submitter.value });
});

on("input", "[name=turn], [name=threshold]", showPreview);

on("click", "#quarter", () => {
  turnField.value = ((turnField.valueAsNumber || 0) + 90) % 360;
  return showPreview();
});

act("submit", "#adjust", (form) => applyEdit("adjust", adjustments(form)));

on("input", "#split [name=at]", ({ value }) => {
  document.getElementById("gutter").setAttribute("d", `M${100 * value} 0V100`);
});

act("submit", "#split", ({ elements }) => {
  return applyEdit("split", { at: elements.at.value, right_first: elements.right_first.checked });
});
