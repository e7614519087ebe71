// Search by drawing: the ranking follows the strokes, or the profile as it is reshaped.

import { ask, latest, on, reporting } from "./api.js";
import { track } from "./boxes.js";
import { drawCurve, HEIGHT, WIDTH } from "./curve.js";

const SIZE = 40; // units of the slate to a small letter
const MIN_STEP = 3; // units between two points of a stroke
const BRUSH = 6; // degrees
const FLAT = Array(180).fill(1 / 180);

const matches = document.getElementById("matches");
const kept = new URLSearchParams(location.hash.slice(1));
let strokes = (kept.get("strokes") ?? "").split("_").filter(Boolean).map((own) => own.split("~").map((point) => point.split("x").map(Number)));
let profile = kept.get("profile")?.split("_").map((share) => share / 1e5) ?? FLAT;
let top = 0.02;

function card({ id, title, writer, values }) {
  const item = matches.querySelector(`[data-id="${id}"]`) ?? document.getElementById("card").content.firstChild.cloneNode(true);
  if (item.dataset.id) return item;
  item.dataset.id = id;
  item.querySelector("a").href = `/documents/${id}/`;
  item.querySelector("img").src = `/documents/${id}/sample.jpg`;
  item.querySelector("strong").textContent = `Slant ${values.slant.toFixed(1)}°, roundness ${values.roundness.toFixed(0)}%`;
  item.querySelector(".file").textContent = title;
  item.querySelector(".quiet").textContent = writer && `Writer ${writer}`;
  return item;
}

const search = latest(async () => {
  const every = strokes.flat();
  if (every.length && every.every(([x, y]) => Math.hypot(x - every[0][0], y - every[0][1]) < SIZE / 2)) return;
  const asked = strokes.length ? { strokes: strokes.map((own) => own.map((point) => point.map((length) => length / SIZE))) } : { profile };
  const found = await ask("POST", document.getElementById("drawing").dataset.to, asked);
  if (strokes.length) {
    [profile, top] = [found.profile, Math.max(0.02, ...found.profile)];
    drawCurve("own", profile, top);
  }
  document.getElementById("told").value = found.told;
  matches.replaceChildren(...found.matches.map(card));
});

function show() {
  document.querySelector("#slate .own").setAttribute("d", strokes.map((own) => `M${own.join(" ")}`).join(""));
  drawCurve("own", profile, top);
}

function remember() {
  const state = strokes.length
    ? `strokes=${strokes.map((own) => own.map((point) => point.join("x")).join("~")).join("_")}`
    : `profile=${profile.map((share) => Math.round(1e5 * share)).join("_")}`;
  history.replaceState(null, "", `#${state}`);
}

async function follow(svg, down, moved) {
  const searching = reporting((point) => {
    moved(point);
    show();
    return search();
  });
  await track(svg, down, searching);
  remember();
}

on("pointerdown", "#slate", (svg, down) => {
  const stroke = [];
  strokes.push(stroke);
  follow(svg, down, ({ x, y }) => {
    const [lastX, lastY] = stroke.at(-1) ?? [Infinity, 0];
    if (Math.hypot(x - lastX, y - lastY) >= MIN_STEP) stroke.push([x, y].map((length) => Number(length.toFixed(1))));
  });
});
on("pointerdown", "#curve", (svg, down) => {
  strokes = [];
  follow(svg, down, ({ x, y }) => {
    const wanted = top * Math.min(Math.max(1 - y / HEIGHT, 0.01), 1);
    profile = profile.map((share, angle) => {
      const apart = ((angle - (180 * x) / WIDTH + 270) % 180) - 90;
      return share + (wanted - share) * Math.exp(-0.5 * (apart / BRUSH) ** 2);
    });
  });
});
on("input", "#angle", (input) => {
  if (!input.value || !input.checkValidity()) return;
  const lean = Math.round(400 * Math.tan((input.value * Math.PI) / 180)) / 10;
  strokes = [1, 2, 3, 4, 5, 6].map((at) => [[80 * at - lean, 140], [80 * at + lean, 60]]);
  show();
  remember();
  return search();
});
on("click", "#wipe", () => {
  [strokes, profile, top] = [[], FLAT, 0.02];
  history.replaceState(null, "", location.pathname);
  matches.replaceChildren();
  show();
});
top = Math.max(top, ...profile);
show();
if (kept.size) reporting(search)();
