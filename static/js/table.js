// The light table: pages at one scale that zoom together, with a ruler and a protractor.
//
// A pane begins with what the server tells of its document: `id`, `sheet`, `dpi`, the `size` of its writing,
// the `reduction` from the original's pixels to those shown, and the `centre` of its ink in shares.
// It then gains its `viewer` and `page`, the `viewCentre` in the page, and the ruler's `line`.

import { act, call, leave, on, reporting } from "./api.js";
import { HALF_TURN } from "./numbers.js";
import { openViewer } from "./viewer.js";

const MM_PER_INCH = 25.4;
const INITIAL_LETTER_PX = 22; // on the screen
const MAX_INITIAL_ZOOM = 2;
// These two stand in where the size of the writing is not known.
const ASSUMED_LETTER_PX = 30;
const ASSUMED_LETTERS_ACROSS = 60;
const PROTRACTOR_ARM_PX = 30; // the level line from which the angle is seen
const ADDRESS_DELAY_MS = 300; // Browsers limit how often the address may change.

const tools = document.getElementById("tools")?.elements;
const panes = [...document.querySelectorAll(".pane")].map((figure) => {
  const description = JSON.parse(figure.querySelector("script").textContent);
  return { figure, ...description };
});
const isTrueScale = panes.every((pane) => pane.dpi);
let isSynchronising = false; // Moving the other panes fires their events too.
let addressTimer;

/** Return the length, in a page's pixels, that all panes show alike: an inch, or else a small letter. */
function unitLength(pane) {
  if (isTrueScale) return pane.dpi;
  const letterSize = pane.size ?? pane.sheet.width / ASSUMED_LETTERS_ACROSS;
  return letterSize / pane.reduction;
}

function zoomOf({ page, viewer }) {
  return page.viewportToImageZoom(viewer.viewport.getZoom());
}

function centreOf({ page, viewer }) {
  return page.viewportToImageCoordinates(viewer.viewport.getCenter());
}

function setView(pane, zoom, centre, { immediately = false } = {}) {
  const { viewer, page } = pane;
  viewer.viewport.zoomTo(page.imageToViewportZoom(zoom), null, immediately);
  viewer.viewport.panTo(page.imageToViewportCoordinates(centre), immediately);
  pane.viewCentre = centre;
}

/** Keep the view in the address: the first pane's zoom, and then x and y of each pane's centre. */
function writeViewToAddress() {
  const zoom = zoomOf(panes[0]).toPrecision(3);
  const centres = panes.flatMap(({ viewCentre }) => [Math.round(viewCentre.x), Math.round(viewCentre.y)]);
  const address = new URL(location);
  address.searchParams.set("view", [zoom, ...centres].join("_"));
  history.replaceState(null, "", address);
}

/** Bring the other panes to the scale of one that has moved, and move them with it if that is chosen. */
function synchroniseWith(leader) {
  if (isSynchronising) return;
  isSynchronising = true;
  const shift = centreOf(leader).minus(leader.viewCentre);
  leader.viewCentre = centreOf(leader);
  for (const pane of panes) {
    if (pane === leader) continue;
    const ratio = unitLength(pane) / unitLength(leader);
    const centre = tools.together.checked ? pane.viewCentre.plus(shift.times(ratio)) : pane.viewCentre;
    setView(pane, zoomOf(leader) / ratio, centre);
  }
  isSynchronising = false;
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeViewToAddress, ADDRESS_DELAY_MS);
}

function drawLine(pane) {
  if (!pane.line) return;
  const [start, end] = pane.line.map((point) => pane.page.imageToViewerElementCoordinates(point));
  const path = `M${start.x + PROTRACTOR_ARM_PX} ${start.y}h-${PROTRACTOR_ARM_PX}L${end.x} ${end.y}`;
  pane.figure.querySelector("path").setAttribute("d", path);
}

function describeLength(pane, pixels) {
  if (pane.dpi) return `${((MM_PER_INCH * pixels) / pane.dpi).toFixed(1)} mm`;
  return `${Math.round(pixels * pane.reduction)} px`;
}

function describeAngle(start, end) {
  const direction = (Math.atan2(start.y - end.y, end.x - start.x) * HALF_TURN) / Math.PI;
  const angle = (direction + HALF_TURN) % HALF_TURN;
  const slant = Math.abs(90 - angle);
  const side = angle < 90 ? "right" : "left";
  return `at ${angle.toFixed(0)}°: ${slant.toFixed(0)}° ${side} of upright`;
}

function showMeasurement(pane) {
  const [start, end] = pane.line;
  const length = describeLength(pane, start.distanceTo(end));
  pane.figure.querySelector("output").value = `${length}, ${describeAngle(start, end)}`;
  pane.figure.querySelector("form").hidden = false;
  drawLine(pane);
}

function attachRuler(pane) {
  const pointInPage = (event) => pane.page.viewerElementToImageCoordinates(event.position);
  let pressedPoint;
  pane.viewer.addHandler("canvas-press", (event) => {
    pressedPoint = pointInPage(event);
  });
  pane.viewer.addHandler("canvas-drag", (event) => {
    if (tools.tool.value !== "ruler") return;
    event.preventDefaultAction = true;
    pane.line = [pressedPoint, pointInPage(event)];
    showMeasurement(pane);
  });
  pane.viewer.addHandler("update-viewport", () => drawLine(pane));
}

/** Show the view that the address holds, or else the middle of each page's ink at a size fit for reading. */
function setInitialViews() {
  const savedView = new URLSearchParams(location.search).get("view") ?? "";
  const [savedZoom, ...savedCentres] = savedView.split("_").map(Number);
  const [firstPane] = panes;
  const readingZoom = (INITIAL_LETTER_PX * firstPane.reduction) / (firstPane.size ?? ASSUMED_LETTER_PX);
  const firstZoom = savedZoom || Math.min(readingZoom, MAX_INITIAL_ZOOM);

  for (const [index, pane] of panes.entries()) {
    const { viewport } = pane.viewer;
    viewport.minZoomImageRatio = 0.1;
    viewport.maxZoomPixelRatio = 20;
    viewport.visibilityRatio = 0.1;

    const savedCentre = savedCentres.slice(2 * index, 2 * index + 2);
    const inkCentre = [pane.centre[0] * pane.sheet.width, pane.centre[1] * pane.sheet.height];
    const [x, y] = savedCentre.length === 2 ? savedCentre : inkCentre;
    const zoom = (firstZoom * unitLength(firstPane)) / unitLength(pane);
    setView(pane, zoom, new OpenSeadragon.Point(x, y), { immediately: true });
  }
}

async function openPanes() {
  for (const pane of panes) {
    const frame = pane.figure.querySelector(".frame");
    const { viewer, page } = await openViewer(frame, `/documents/${pane.id}/`, pane.sheet);
    pane.viewer = viewer;
    pane.page = page;
  }
  setInitialViews();
  for (const pane of panes) {
    const { dataset } = pane.figure;
    for (const type of ["zoom", "pan"]) pane.viewer.addHandler(type, () => synchroniseWith(pane));
    pane.viewer.addHandler("animation", () => {
      dataset.zoom = zoomOf(pane);
    });
    attachRuler(pane);
    dataset.ready = "";
    dataset.zoom = zoomOf(pane);
  }
  document.getElementById("scale").textContent = isTrueScale
    ? "All are at their true relative size."
    : "Not every scale is known, so the writing is brought to one size.";
}

// Enter on a tool must not send its form.
on("submit", "#tools", () => {});

on("click", "#tools [data-zoom]", ({ dataset }) => panes[0].viewer?.viewport.zoomBy(Number(dataset.zoom)));

// The true length of the ruler's line gives the resolution of the original.
act("submit", ".pane form", async (form) => {
  const { line, reduction } = panes.find(({ figure }) => figure.contains(form));
  const [start, end] = line;
  const millimetres = form.querySelector("input").value;
  await call("POST", form.dataset.to, { dpi: (MM_PER_INCH * reduction * start.distanceTo(end)) / millimetres });
  await leave();
});

if (panes.length) reporting(openPanes)();
