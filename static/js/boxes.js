// A box dragged on a page.

const LEAST_BOX = 0.02; // of the page. A smaller drag is a click.

/** Follow a press on an SVG, drawing its `.box`. Gives left, top, right and foot as shares. */
export function dragBox(svg, down) {
  const { width, height } = svg.viewBox.baseVal;
  const frame = svg.querySelector(".box");
  const at = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    return [x / width, y / height].map((share) => Math.min(Math.max(share, 0), 1));
  };
  const start = at(down);
  let box;
  svg.setPointerCapture(down.pointerId);
  svg.onpointermove = (event) => {
    const edges = ["min", "max"].flatMap((end) => at(event).map((share, axis) => Math[end](share, start[axis])));
    if (Math.min(edges[2] - edges[0], edges[3] - edges[1]) < LEAST_BOX) return;
    box = edges;
    const sides = { x: box[0], y: box[1], width: box[2] - box[0], height: box[3] - box[1] };
    for (const [name, share] of Object.entries(sides)) frame.setAttribute(name, `${100 * share}%`);
  };
  return new Promise((resume) => (svg.onlostpointercapture = resume)).then(() => {
    svg.onpointermove = null;
    return box;
  });
}
