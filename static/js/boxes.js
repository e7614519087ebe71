// Boxes and lines dragged on a picture.

const LEAST_DRAG = 5; // px on the screen. A smaller drag is a click.

/** Where a pointer is on an SVG, as shares of its view. */
export function sharesOn(svg, { clientX, clientY }) {
  const { width, height } = svg.viewBox.baseVal;
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
  return [x / width, y / height].map((share) => Math.min(Math.max(share, 0), 1));
}

/** Follow a press on an SVG, calling `moved(start, end)`. Gives those two, or nothing for a click. */
export async function drag(svg, down, moved) {
  let ends;
  svg.setPointerCapture(down.pointerId);
  svg.onpointermove = (event) => {
    if (Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < LEAST_DRAG) return;
    ends = [sharesOn(svg, down), sharesOn(svg, event)];
    moved(...ends);
  };
  await new Promise((resume) => (svg.onlostpointercapture = resume));
  svg.onpointermove = null;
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
