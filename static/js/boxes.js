// Boxes and lines dragged on a picture.

const MIN_DRAG = 5; // px on the screen. A smaller drag is a click.

/** Where a pointer is on an SVG, in its own units. */
export function pointOn(svg, { clientX, clientY }) {
  return new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
}

/** The same, as shares of its view. */
export function sharesOn(svg, event) {
  const [{ width, height }, { x, y }] = [svg.viewBox.baseVal, pointOn(svg, event)];
  return [x / width, y / height].map((share) => Math.min(Math.max(share, 0), 1));
}

/** Call `moved(point, event)` for a press on an SVG, and for each move until it is released. */
export async function track(svg, down, moved) {
  svg.setPointerCapture(down.pointerId);
  svg.onpointermove = (event) => moved(pointOn(svg, event), event);
  svg.onpointermove(down);
  await new Promise((resume) => (svg.onlostpointercapture = resume));
  svg.onpointermove = null;
}

/** Follow a press on an SVG, calling `moved(start, end)`. Gives those two, or nothing for a click. */
export async function drag(svg, down, moved) {
  let ends;
  await track(svg, down, (point, event) => {
    if (Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < MIN_DRAG) return;
    ends = [sharesOn(svg, down), sharesOn(svg, event)];
    moved(...ends);
  });
  return ends;
}

export function showBox(svg, box) {
  const sides = { x: box[0], y: box[1], width: box[2] - box[0], height: box[3] - box[1] };
  for (const [name, share] of Object.entries(sides)) svg.querySelector(".box").setAttribute(name, `${100 * Math.max(share, 0)}%`);
}

/** The same, drawing its `.box`. Gives left, top, right and foot as shares. */
export async function dragBox(svg, down) {
  const between = (start, end) => ["min", "max"].flatMap((side) => end.map((share, axis) => Math[side](share, start[axis])));
  const ends = await drag(svg, down, (...both) => showBox(svg, between(...both)));
  const box = ends && between(...ends);
  return box && box[2] > box[0] && box[3] > box[1] ? box : undefined;
}
