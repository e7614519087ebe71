// Search by drawing: the ranking follows the strokes, or the profile as it is reshaped.

import { ask, coalesced, on, reporting } from "./api.js";
import { track } from "./boxes.js";
import { CURVE_HEIGHT, CURVE_WIDTH, drawCurve } from "./curve.js";
import { clamp, HALF_TURN, toRadians } from "./numbers.js";

// Lengths are in the units of the slate's SVG.
const LETTER_SIZE = 40; // the height of a small letter
const MIN_POINT_SPACING = 3;
const RULED_STROKES = { count: 6, spacing: 80, top: 60, foot: 140 }; // those drawn for a typed angle

const BRUSH_SIGMA_DEGREES = 6; // of the Gaussian with which a drag reshapes the profile
const MIN_BRUSH_HEIGHT = 0.01; // as a share of the axis
const MIN_AXIS_TOP = 0.02; // as a share of the contour
const ADDRESS_SHARE_SCALE = 1e5; // The address holds shares as whole numbers.
const FLAT_PROFILE = Array(HALF_TURN).fill(1 / HALF_TURN);

const gallery = document.getElementById("matches");

// The address holds the drawing after its "#", as "strokes=1x2~3x4_5x6~7x8" or "profile=556_556_…".
const savedState = new URLSearchParams(location.hash.slice(1));
let strokes = parseStrokes(savedState.get("strokes") ?? "");
let profile = savedState.has("profile") ? parseProfile(savedState.get("profile")) : FLAT_PROFILE;
let axisTop = Math.max(MIN_AXIS_TOP, ...profile);

function parseStrokes(text) {
  const parsePoint = (point) => point.split("x").map(Number);
  const parseStroke = (stroke) => stroke.split("~").map(parsePoint);
  return text.split("_").filter(Boolean).map(parseStroke);
}

function parseProfile(text) {
  return text.split("_").map((share) => share / ADDRESS_SHARE_SCALE);
}

function writeDrawingToAddress() {
  const formatStroke = (stroke) => stroke.map((point) => point.join("x")).join("~");
  const formatShare = (share) => Math.round(ADDRESS_SHARE_SCALE * share);
  const state = strokes.length
    ? `strokes=${strokes.map(formatStroke).join("_")}`
    : `profile=${profile.map(formatShare).join("_")}`;
  history.replaceState(null, "", `#${state}`);
}

/** Return the gallery's card for a match. One that is there already is reused, so that its picture stays. */
function cardFor({ id, title, writer, values }) {
  const existingCard = gallery.querySelector(`[data-id="${id}"]`);
  if (existingCard) return existingCard;

  const card = document.getElementById("card").content.firstElementChild.cloneNode(true);
  card.dataset.id = id;
  card.querySelector("a").href = `/documents/${id}/`;
  card.querySelector("img").src = `/documents/${id}/sample.jpg`;
  card.querySelector("strong").textContent =
    `Slant ${values.slant.toFixed(1)}°, roundness ${values.roundness.toFixed(0)}%`;
  card.querySelector(".file").textContent = title;
  card.querySelector(".quiet").textContent = writer ? `Writer ${writer}` : "";
  return card;
}

/** Tell whether the strokes so far are a mere dot, which has no direction. */
function isOnlyADot() {
  const points = strokes.flat();
  if (!points.length) return false;
  const [firstX, firstY] = points[0];
  return points.every(([x, y]) => Math.hypot(x - firstX, y - firstY) < LETTER_SIZE / 2);
}

function inLetterSizes(stroke) {
  return stroke.map(([x, y]) => [x / LETTER_SIZE, y / LETTER_SIZE]);
}

const search = coalesced(async () => {
  if (isOnlyADot()) return;
  const query = strokes.length ? { strokes: strokes.map(inLetterSizes) } : { profile };
  const result = await ask("POST", document.getElementById("drawing").dataset.to, query);
  if (strokes.length) {
    profile = result.profile;
    axisTop = Math.max(MIN_AXIS_TOP, ...profile);
    drawCurve("subject", profile, axisTop);
  }
  document.getElementById("told").value = result.told;
  gallery.replaceChildren(...result.matches.map(cardFor));
});

function showDrawing() {
  const path = strokes.map((stroke) => `M${stroke.join(" ")}`).join("");
  document.querySelector("#slate .subject").setAttribute("d", path);
  drawCurve("subject", profile, axisTop);
}

/** Follow a press. At each move, call `onMove(point)`, show the result and search for it. */
async function searchWhileDragging(svg, press, onMove) {
  const moveAndSearch = reporting((point) => {
    onMove(point);
    showDrawing();
    return search();
  });
  await track(svg, press, moveAndSearch);
  writeDrawingToAddress();
}

function extendStroke(stroke, { x, y }) {
  if (stroke.length) {
    const [lastX, lastY] = stroke.at(-1);
    if (Math.hypot(x - lastX, y - lastY) < MIN_POINT_SPACING) return;
  }
  stroke.push([Number(x.toFixed(1)), Number(y.toFixed(1))]);
}

/** Pull the profile towards a point of its plot, and the angles beside that point less. */
function reshapeProfile({ x, y }) {
  const pointedAngle = (HALF_TURN * x) / CURVE_WIDTH;
  const pointedShare = axisTop * clamp(1 - y / CURVE_HEIGHT, MIN_BRUSH_HEIGHT, 1);
  profile = profile.map((share, angle) => {
    // The difference is wrapped to lie between -90° and 90°.
    const difference = ((angle - pointedAngle + 270) % HALF_TURN) - 90;
    const weight = Math.exp(-0.5 * (difference / BRUSH_SIGMA_DEGREES) ** 2);
    return share + (pointedShare - share) * weight;
  });
}

/** Return straight, parallel strokes that lean to the right by `slant` degrees. */
function ruledStrokes(slant) {
  const { count, spacing, top, foot } = RULED_STROKES;
  const halfHeight = (foot - top) / 2;
  const lean = Math.round(10 * halfHeight * Math.tan(toRadians(slant))) / 10;
  return Array.from({ length: count }, (_, index) => {
    const x = spacing * (index + 1);
    return [
      [x - lean, foot],
      [x + lean, top],
    ];
  });
}

on("pointerdown", "#slate", (svg, press) => {
  const stroke = [];
  strokes.push(stroke);
  searchWhileDragging(svg, press, (point) => extendStroke(stroke, point));
});

on("pointerdown", "#curve", (svg, press) => {
  strokes = [];
  searchWhileDragging(svg, press, reshapeProfile);
});

on("input", "#angle", (input) => {
  if (!input.value || !input.checkValidity()) return;
  strokes = ruledStrokes(input.valueAsNumber);
  showDrawing();
  writeDrawingToAddress();
  return search();
});

on("click", "#wipe", () => {
  strokes = [];
  profile = FLAT_PROFILE;
  axisTop = MIN_AXIS_TOP;
  history.replaceState(null, "", location.pathname);
  gallery.replaceChildren();
  showDrawing();
});

showDrawing();
if (savedState.size) reporting(search)();
