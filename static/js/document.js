// The Document page: the viewer, the loupe and the profile, all following one form and the address.

import { call, on, reporting } from "./api.js";
import { Contour, veil } from "./contour.js";
import "./labels.js";
import { Loupe } from "./loupe.js";
import { clamp, isWithin } from "./numbers.js";
import { colourBlindPalette, huePalette } from "./palettes.js";
import { addLayer, openViewer, tileSource } from "./viewer.js";
import { ProfileChart, rangeAround } from "./profile.js";

const POINTER_REACH_SIZES = 0.5; // A stroke this near to the pointer is the one that is meant.
const ADDRESS_DELAY_MS = 150; // Browsers limit how often the address may change, and a drag would pass that.
const VEIL_OPACITY = 0.72;
const LINE_WIDTH_SIZES = 0.07;
const MIN_LINE_WIDTH_PX = 1.2;
const MAX_LINE_WIDTH_PX = 4;
const SELECTED_WIDTH_FACTOR = 1.6; // The strokes of a chosen range are drawn bolder.
const NO_RANGE = ["", ""];

const { id, skew, profile: shares } = JSON.parse(document.getElementById("viewer-data").textContent);
const address = `/documents/${id}/`;
const form = document.getElementById("view");
const fields = form.elements;
const frame = document.getElementById("viewer");
const pointerCaption = document.getElementById("pointed");
const pointerHint = pointerCaption.textContent;
const overlay = document.createElement("canvas");
overlay.className = "strokes";
const chart = new ProfileChart(document.getElementById("profile"), shares, selectRange);

// These are set as the page loads.
let sheet; // the size of the page and of its tiles
let viewer;
let page; // the page's image in the viewer
let inkLayer; // a promise, made when the ink is first shown
let contour;

// These follow the form.
let colours;
let range; // the chosen angles as [from, to], or null
let addressTimer;

function selectRange([from, to]) {
  fields.from.value = from;
  fields.to.value = to;
  update();
}

function update() {
  const angles = [fields.from.valueAsNumber, fields.to.valueAsNumber];
  range = angles.some(Number.isNaN) ? null : angles;
  colours = fields.palette.checked ? colourBlindPalette() : huePalette();
  chart.paint(colours, range);
  fields.share.value = range ? `${(100 * shareInRange()).toFixed(1)}% of the contour` : "";
  showInkLayer();
  drawStrokes();
  writeFormToAddress();
}

function shareInRange() {
  return shares.filter((_share, angle) => isWithin(angle, range)).reduce((sum, share) => sum + share, 0);
}

function writeFormToAddress() {
  const changedFields = [...new FormData(form)].filter(([, value]) => value && value !== "page");
  const query = new URLSearchParams(changedFields);
  const newAddress = query.size ? `${address}?${query}` : address;
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", newAddress), ADDRESS_DELAY_MS);
}

function readFormFromAddress() {
  const query = new URLSearchParams(location.search);
  fields.layer.value = query.get("layer") ?? "page";
  for (const name of ["from", "to"]) fields[name].value = query.get(name) ?? "";
  for (const name of ["palette", "loupe"]) fields[name].checked = query.has(name);
}

function showInkLayer() {
  const isShown = fields.layer.value === "ink";
  document.getElementById("kinds").hidden = !isShown;
  if (!page) return;
  if (isShown) inkLayer ??= addLayer(viewer, { ...tileSource(address, sheet, "ink"), hasTransparency: () => true });
  inkLayer?.then((layer) => layer.setOpacity(isShown ? 1 : 0));
}

/** Return how many pixels of the screen show one of the page. */
function currentZoom() {
  return page.viewportToImageZoom(viewer.viewport.getZoom(true));
}

function drawStrokes() {
  if (!contour) return;
  // Setting a canvas's size clears it too.
  overlay.width = frame.clientWidth * devicePixelRatio;
  overlay.height = frame.clientHeight * devicePixelRatio;
  if (!range && fields.layer.value !== "orientation") return;

  const context = overlay.getContext("2d");
  const corner = page.viewerElementToImageCoordinates(new OpenSeadragon.Point(0, 0));
  const zoom = currentZoom();
  const view = { ...corner, scale: zoom * devicePixelRatio };
  let lineWidth = clamp(LINE_WIDTH_SIZES * zoom * contour.size, MIN_LINE_WIDTH_PX, MAX_LINE_WIDTH_PX);
  if (range) lineWidth *= SELECTED_WIDTH_FACTOR;
  veil(context, VEIL_OPACITY);
  contour.draw(context, view, colours, range, lineWidth * devicePixelRatio);
}

/** Return the place in the page under a place in the viewer, and the angle of the stroke there or null. */
function strokeAt(pointer) {
  const point = page.viewerElementToImageCoordinates(pointer);
  const angle = contour.angleNear(point.x, point.y, POINTER_REACH_SIZES * contour.size);
  return { point, angle };
}

function showPointedAngle(angle) {
  chart.pointAt(angle);
  pointerCaption.textContent =
    angle === null ? pointerHint : `The stroke under the pointer runs at ${angle}°. Click to light up all like it.`;
}

function followPointer() {
  const loupe = new Loupe(document.getElementById("loupe"), { ...sheet, address });

  function onPointerMove(event) {
    const { left, top } = frame.getBoundingClientRect();
    const pointer = new OpenSeadragon.Point(event.clientX - left, event.clientY - top);
    const { point, angle } = strokeAt(pointer);
    showPointedAngle(angle);
    const isLoupeOff = fields.loupe.checked;
    if (event.buttons || isLoupeOff) loupe.hide();
    else loupe.show(pointer, point, currentZoom(), contour, colours, range);
  }

  frame.addEventListener("pointermove", onPointerMove, { capture: true });
  frame.addEventListener("pointerleave", () => {
    loupe.hide();
    showPointedAngle(null);
  });
  viewer.addHandler("canvas-scroll", () => loupe.hide());
  viewer.addHandler("canvas-click", ({ quick, position }) => {
    if (!quick) return; // It was a drag.
    const { angle } = strokeAt(position);
    selectRange(angle === null ? NO_RANGE : rangeAround(angle));
  });
}

async function openDocument() {
  sheet = await call("GET", `${address}sheet`).finally(() => document.getElementById("loading").remove());
  ({ viewer, page } = await openViewer(frame, address, sheet));
  viewer.canvas.append(overlay);
  showInkLayer();
  contour = await Contour.load(`${address}contour`, skew);
  viewer.addHandler("update-viewport", drawStrokes);
  followPointer();
  drawStrokes();
  frame.dataset.ready = "";
}

on("input", "#view, [form=view]", update);
on("submit", "#view", update);
on("click", "#unbrush", () => selectRange(NO_RANGE));
on("click", "[data-zoom]", ({ dataset }) => {
  const factor = Number(dataset.zoom);
  // The factor 0 stands for the whole page.
  if (factor) viewer?.viewport.zoomBy(factor).applyConstraints();
  else viewer?.viewport.goHome();
});

readFormFromAddress();
update();
reporting(openDocument)();
