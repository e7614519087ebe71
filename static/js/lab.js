// The lab: each change of the form is read by the instrument, and the picture follows its matrix.

import { call, coalesced, on, reporting } from "./api.js";
import { drawCurve } from "./curve.js";

const SAMPLE_SETTINGS = ["document", "shape", "scramble", "add"]; // The others only transform the sample.
const VIEW_BOX = [-1.15, -0.7, 2.3, 1.4]; // in multiples of the sample's reach from its centre
const MIN_AXIS_TOP = 0.012; // as a share of the contour
const ADDRESS_DELAY_MS = 200; // Browsers limit how often the address may change.

const form = document.getElementById("lab");
// A lesson may fix the settings of the picture "before".
const lessonSettings = JSON.parse(document.getElementById("before").textContent);
const readings = { before: null, after: null };
let addressTimer;

/** Measure and show one side, "before" or "after". Its outline is fetched only for another sample. */
async function measure(side, settings) {
  const previous = readings[side];
  const settingsKey = JSON.stringify(settings);
  if (previous?.settingsKey === settingsKey) return;

  const sampleKey = JSON.stringify(SAMPLE_SETTINGS.map((name) => settings[name]));
  const isNewSample = previous?.sampleKey !== sampleKey;
  const query = new URLSearchParams({ ...settings, picture: isNewSample ? "yes" : "" });
  const answer = await call("GET", `/api/lab/?${query}`);
  const reading = { ...previous, ...answer, sampleKey, settingsKey };
  readings[side] = reading;

  const path = document.querySelector(`#${side}-picture path`);
  if (isNewSample) path.setAttribute("d", reading.path);
  path.setAttribute("transform", `matrix(${reading.matrix} 0 0)`);
  path.parentNode.setAttribute("viewBox", VIEW_BOX.map((multiple) => multiple * reading.reach).join(" "));
  document.getElementById(`${side}-told`).textContent = reading.told;
}

function showSliderValues(settings) {
  for (const label of form.querySelectorAll("[data-value]")) {
    const name = label.dataset.value;
    const unit = name === "scale" ? "×" : "°";
    label.textContent = settings[name] + unit;
  }
}

const update = coalesced(async () => {
  const filledFields = [...new FormData(form)].filter(([, value]) => value);
  const settings = Object.fromEntries(filledFields);
  showSliderValues(settings);

  const settingsBefore = lessonSettings ?? { document: settings.document ?? "", shape: settings.shape ?? "" };
  await Promise.all([measure("before", settingsBefore), measure("after", settings)]);
  const axisTop = Math.max(MIN_AXIS_TOP, ...readings.before.profile, ...readings.after.profile);
  drawCurve("other", readings.before.profile, axisTop);
  drawCurve("subject", readings.after.profile, axisTop);

  clearTimeout(addressTimer);
  const address = `?${new URLSearchParams(settings)}`;
  addressTimer = setTimeout(() => history.replaceState(null, "", address), ADDRESS_DELAY_MS);
});

on("input", "#lab", update);
on("submit", "#lab", update);
reporting(update)();
