// The light table: pages at one scale that zoom together, with a ruler and a protractor.

import { act, call, leave, on, reporting } from "./api.js";
import { openViewer } from "./viewer.js";

const MM = 25.4; // to the inch
const START = 22; // px on the screen to a small letter, at first

const tools = document.getElementById("tools")?.elements;
const panes = [...document.querySelectorAll(".pane")].map((figure) => ({ figure, ...JSON.parse(figure.querySelector("script").textContent) }));
const trueScale = panes.every((pane) => pane.dpi);
let leading, remembering;

/** How many of a page's pixels are shown alike: an inch, or else a small letter. */
const unit = (pane) => (trueScale ? pane.dpi : (pane.size ?? pane.sheet.width / 60) / pane.reduction);
const zoomOf = ({ page, viewer }) => page.viewportToImageZoom(viewer.viewport.getZoom());
const centreOf = ({ page, viewer }) => page.viewportToImageCoordinates(viewer.viewport.getCenter());

function show(pane, zoom, centre, atOnce) {
  const { viewer, page } = pane;
  viewer.viewport.zoomTo(page.imageToViewportZoom(zoom), null, atOnce).panTo(page.imageToViewportCoordinates(centre), atOnce);
  pane.at = centre;
}

function follow(leader) {
  if (leading) return;
  leading = true;
  const moved = centreOf(leader).minus(leader.at);
  leader.at = centreOf(leader);
  for (const pane of panes.filter((own) => own !== leader)) {
    const ratio = unit(pane) / unit(leader);
    show(pane, zoomOf(leader) / ratio, tools.together.checked ? pane.at.plus(moved.times(ratio)) : pane.at);
  }
  leading = false;
  clearTimeout(remembering);
  remembering = setTimeout(() => {
    const address = new URL(location);
    address.searchParams.set("view", [zoomOf(panes[0]).toPrecision(3), ...panes.flatMap(({ at }) => [at.x, at.y].map(Math.round))].join("_"));
    history.replaceState(null, "", address);
  }, 300);
}

function drawLine(pane) {
  const ends = pane.line?.map((point) => pane.page.imageToViewerElementCoordinates(point));
  if (ends) pane.figure.querySelector("path").setAttribute("d", `M${ends[0].x + 30} ${ends[0].y}h-30L${ends[1].x} ${ends[1].y}`);
}

function measure(pane) {
  const [start, end] = pane.line;
  const length = start.distanceTo(end);
  const angle = ((Math.atan2(start.y - end.y, end.x - start.x) * 180) / Math.PI + 180) % 180;
  const told = pane.dpi ? `${((MM * length) / pane.dpi).toFixed(1)} mm` : `${Math.round(length * pane.reduction)} px`;
  pane.figure.querySelector("output").value = `${told}, at ${angle.toFixed(0)}°: ${Math.abs(90 - angle).toFixed(0)}° ${angle < 90 ? "right" : "left"} of upright`;
  pane.figure.querySelector("form").hidden = false;
  drawLine(pane);
}

function takeRuler(pane) {
  const at = ({ position }) => pane.page.viewerElementToImageCoordinates(position);
  pane.viewer.addHandler("canvas-press", (event) => (pane.pressed = at(event)));
  pane.viewer.addHandler("canvas-drag", (event) => {
    if (tools.tool.value !== "ruler") return;
    event.preventDefaultAction = true;
    pane.line = [pane.pressed, at(event)];
    measure(pane);
  });
  pane.viewer.addHandler("update-viewport", () => drawLine(pane));
}

async function open() {
  for (const pane of panes) Object.assign(pane, await openViewer(pane.figure.querySelector(".frame"), `/documents/${pane.id}/`, pane.sheet));
  const [kept, ...places] = (new URLSearchParams(location.search).get("view") ?? "").split("_").map(Number);
  const zoom = kept || Math.min((START * panes[0].reduction) / (panes[0].size ?? 30), 2);
  panes.forEach((pane, at) => {
    const centre = places.length > 2 * at + 1 ? places.slice(2 * at) : [pane.centre[0] * pane.sheet.width, pane.centre[1] * pane.sheet.height];
    Object.assign(pane.viewer.viewport, { minZoomImageRatio: 0.1, maxZoomPixelRatio: 20, visibilityRatio: 0.1 });
    show(pane, (zoom * unit(panes[0])) / unit(pane), new OpenSeadragon.Point(...centre), true);
  });
  for (const pane of panes) {
    for (const type of ["zoom", "pan"]) pane.viewer.addHandler(type, () => follow(pane));
    pane.viewer.addHandler("animation", () => (pane.figure.dataset.zoom = zoomOf(pane)));
    takeRuler(pane);
    Object.assign(pane.figure.dataset, { ready: "", zoom: zoomOf(pane) });
  }
  document.getElementById("scale").textContent = trueScale ? "All are at their true relative size." : "Not every scale is known, so the writing is brought to one size.";
}

on("submit", "#tools", () => {});
on("click", "#tools [data-zoom]", ({ dataset }) => panes[0].viewer?.viewport.zoomBy(Number(dataset.zoom)));
act("submit", ".pane form", async (form) => {
  const { line, reduction } = panes.find(({ figure }) => figure.contains(form));
  await call("POST", form.dataset.to, { dpi: (MM * reduction * line[0].distanceTo(line[1])) / form.querySelector("input").value });
  await leave();
});
if (panes.length) reporting(open)();
