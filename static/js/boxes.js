// Boxes and lines dragged on a picture. A box is [left, top, right, foot], as shares of the picture.

import { clamp } from "./numbers.js";

const MIN_DRAG_PX = 5; // on the screen. A smaller drag is a click.

/** Return where a pointer event is on an SVG, in the SVG's units. */
export function pointOn(svg, { clientX, clientY }) {
  return new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
}

/** Return where a pointer event is on an SVG, as [x, y] in shares of its view box. */
export function sharesOn(svg, event) {
  const { width, height } = svg.viewBox.baseVal;
  const { x, y } = pointOn(svg, event);
  return [clamp(x / width, 0, 1), clamp(y / height, 0, 1)];
}

/** Call `onMove(point, event)` for a press on an SVG, and for each move until it is released. */
export async function track(svg, press, onMove) {
  svg.setPointerCapture(press.pointerId);
  svg.onpointermove = (event) => onMove(pointOn(svg, event), event);
  svg.onpointermove(press);
  await new Promise((resolve) => {
    svg.onlostpointercapture = resolve;
  });
  svg.onpointermove = null;
}

/** Follow a press on an SVG, calling `onMove(start, end)` in shares. Return those two, or nothing for a click. */
export async function drag(svg, press, onMove) {
  let ends;
  await track(svg, press, (_point, event) => {
    const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
    if (distance < MIN_DRAG_PX) return;
    ends = [sharesOn(svg, press), sharesOn(svg, event)];
    onMove(...ends);
  });
  return ends;
}

/** Move the SVG's rectangle of class `box` to a box. */
export function showBox(svg, [left, top, right, foot]) {
  const rectangle = svg.querySelector(".box");
  const attributes = { x: left, y: top, width: right - left, height: foot - top };
  for (const [name, share] of Object.entries(attributes)) {
    rectangle.setAttribute(name, `${100 * Math.max(share, 0)}%`);
  }
}

function boxBetween([startX, startY], [endX, endY]) {
  return [Math.min(startX, endX), Math.min(startY, endY), Math.max(startX, endX), Math.max(startY, endY)];
}

/** Follow a press on an SVG, and show the box that it drags out. Return the box, or nothing if it is empty. */
export async function dragBox(svg, press) {
  const ends = await drag(svg, press, (start, end) => showBox(svg, boxBetween(start, end)));
  if (!ends) return undefined;
  const box = boxBetween(...ends);
  const [left, top, right, foot] = box;
  return right > left && foot > top ? box : undefined;
}
