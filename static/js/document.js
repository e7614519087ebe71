// The Document page: the viewer, the loupe and the profile, all following one form and the address.

import { call, on, reporting } from "./api.js";
import { Contour, veil } from "./contour.js";
import "./labels.js";
import { Loupe } from "./loupe.js";
import { palette, within } from "./palettes.js";
import { openViewer, tiles } from "./viewer.js";
import { Profile, around } from "./profile.js";

const REACH = 0.5; // sizes from the pointer within which a stroke is meant

const { id, skew, profile: shares } = JSON.parse(document.getElementById("viewer-data").textContent);
const address = `/documents/${id}/`;
const form = document.getElementById("view");
const fields = form.elements;
const frame = document.getElementById("viewer");
const pointed = document.getElementById("pointed");
const hint = pointed.textContent;
const overlay = Object.assign(document.createElement("canvas"), { className: "strokes" });
const profile = new Profile(document.getElementById("profile"), shares, brush);
let viewer, page, ink, sheet, contour, colours, range, remembering;

function brush(angles) {
  [fields.from.value, fields.to.value] = angles;
  update();
}

function update() {
  const angles = [fields.from, fields.to].map((field) => field.valueAsNumber);
  range = angles.some(Number.isNaN) ? null : angles;
  colours = palette(fields.palette.checked && "safe");
  profile.paint(colours, range);
  const share = shares.reduce((sum, own, angle) => sum + (range && within(angle, range) ? own : 0), 0);
  fields.share.value = range ? `${(100 * share).toFixed(1)}% of the contour` : "";
  showLayer();
  drawStrokes();
  // Browsers limit how often the address may change, and a drag would pass that.
  clearTimeout(remembering);
  const state = new URLSearchParams([...new FormData(form)].filter(([, value]) => value && value !== "page"));
  remembering = setTimeout(() => history.replaceState(null, "", `${address}${state.size ? "?" : ""}${state}`), 150);
}

function showLayer() {
  const shown = fields.layer.value === "ink";
  document.getElementById("kinds").hidden = !shown;
  if (!page || !(shown || ink)) return;
  const tileSource = { ...tiles(address, sheet, "ink"), hasTransparency: () => true };
  ink ??= new Promise((added) => viewer.addTiledImage({ tileSource, success: ({ item }) => added(item) }));
  ink.then((item) => item.setOpacity(Number(shown)));
}

function zoom() {
  return page.viewportToImageZoom(viewer.viewport.getZoom(true));
}

function drawStrokes() {
  if (!contour) return;
  [overlay.width, overlay.height] = [frame.clientWidth, frame.clientHeight].map((side) => side * devicePixelRatio);
  if (!range && fields.layer.value !== "orientation") return;
  const context = overlay.getContext("2d");
  const corner = page.viewerElementToImageCoordinates(new OpenSeadragon.Point(0, 0));
  const width = Math.min(Math.max(0.07 * zoom() * contour.size, 1.2), 4) * (range ? 1.6 : 1);
  veil(context, 0.72);
  contour.draw(context, { ...corner, scale: zoom() * devicePixelRatio }, colours, range, width * devicePixelRatio);
}

function followPointer() {
  const loupe = new Loupe(document.getElementById("loupe"), { ...sheet, address });
  const strokeAt = (pointer) => {
    const point = page.viewerElementToImageCoordinates(pointer);
    return [point, contour.angleNear(point.x, point.y, REACH * contour.size)];
  };
  const pointAt = (angle) => {
    profile.pointAt(angle);
    pointed.textContent = angle === null ? hint : `The stroke under the pointer runs at ${angle}°. Click to light up all like it.`;
  };
  frame.addEventListener("pointermove", (event) => {
    const { left, top } = frame.getBoundingClientRect();
    const pointer = new OpenSeadragon.Point(event.clientX - left, event.clientY - top);
    const [point, angle] = strokeAt(pointer);
    pointAt(angle);
    if (event.buttons || fields.loupe.checked) loupe.hide();
    else loupe.show(pointer, point, zoom(), contour, colours, range);
  }, true);
  frame.addEventListener("pointerleave", () => {
    loupe.hide();
    pointAt(null);
  });
  viewer.addHandler("canvas-scroll", () => loupe.hide());
  viewer.addHandler("canvas-click", ({ quick, position }) => {
    const [, angle] = strokeAt(position);
    if (quick) brush(angle === null ? ["", ""] : around(angle));
  });
}

async function open() {
  sheet = await call("GET", `${address}sheet`).finally(() => document.getElementById("loading").remove());
  ({ viewer, page } = await openViewer(frame, address, sheet));
  viewer.canvas.append(overlay);
  showLayer();
  contour = await Contour.load(`${address}contour`, skew);
  viewer.addHandler("update-viewport", drawStrokes);
  followPointer();
  drawStrokes();
  frame.dataset.ready = "";
}

on("input", "#view, [form=view]", update);
on("submit", "#view", update);
on("click", "#unbrush", () => brush(["", ""]));
on("click", "[data-zoom]", ({ dataset }) => {
  if (Number(dataset.zoom)) viewer?.viewport.zoomBy(Number(dataset.zoom)).applyConstraints();
  else viewer?.viewport.goHome();
});

const given = new URLSearchParams(location.search);
fields.layer.value = given.get("layer") ?? "page";
for (const name of ["from", "to"]) fields[name].value = given.get(name) ?? "";
for (const name of ["palette", "loupe"]) fields[name].checked = given.has(name);
update();
reporting(open)();
