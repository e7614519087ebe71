// The lab: each change of the form is read by the instrument, and the picture follows its matrix.

import { call, latest, on, reporting } from "./api.js";
import { drawCurve } from "./curve.js";

const form = document.getElementById("lab");
const fixed = JSON.parse(document.getElementById("before").textContent);
const shown = {};
let remembering;

/** A picture is fetched only when the sample itself is another. */
async function read(side, given) {
  const sample = JSON.stringify(["document", "shape", "scramble", "add"].map((name) => given[name]));
  const [asked, last] = [JSON.stringify(given), shown[side]];
  if (last?.asked === asked) return;
  const picture = last?.sample === sample ? "" : "yes";
  const found = (shown[side] = { ...last, ...(await call("GET", `/api/lab/?${new URLSearchParams({ ...given, picture })}`)), sample, asked });
  const path = document.querySelector(`#${side}-picture path`);
  if (picture) path.setAttribute("d", found.path);
  path.setAttribute("transform", `matrix(${found.matrix} 0 0)`);
  path.parentNode.setAttribute("viewBox", [-1.15, -0.7, 2.3, 1.4].map((share) => share * found.reach).join(" "));
  document.getElementById(`${side}-told`).textContent = found.told;
}

const update = latest(async () => {
  const given = Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
  for (const label of form.querySelectorAll("[data-value]")) label.textContent = given[label.dataset.value] + (label.dataset.value === "scale" ? "×" : "°");
  await Promise.all([read("before", fixed ?? { document: given.document ?? "", shape: given.shape ?? "" }), read("after", given)]);
  const top = Math.max(0.012, ...shown.before.profile, ...shown.after.profile);
  drawCurve("other", shown.before.profile, top);
  drawCurve("own", shown.after.profile, top);
  clearTimeout(remembering);
  remembering = setTimeout(() => history.replaceState(null, "", `?${new URLSearchParams(given)}`), 200);
});

on("input", "#lab", update);
on("submit", "#lab", update);
reporting(update)();
