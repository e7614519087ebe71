// The orientation profile as a chart. Dragging across it chooses a range of angles.

import { track } from "./boxes.js";
import { within } from "./palettes.js";

const [LEFT, TOP, STEP, HEIGHT] = [16, 16, 2, 110];
const TICKS = { 0: "0° —", 45: "45° /", 90: "90° |", 135: "135° \\", 180: "180° —" };
const CLICK_REACH = 5; // degrees on each side of an angle that is clicked

export function around(angle) {
  return [(angle + 180 - CLICK_REACH) % 180, (angle + CLICK_REACH) % 180];
}

export class Profile {
  constructor(svg, shares, brushed) {
    const add = (tag, attributes, text = "") => {
      const element = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
      return Object.assign(element, { textContent: text });
    };
    svg.setAttribute("viewBox", `0 0 ${2 * LEFT + 180 * STEP + 6} ${TOP + HEIGHT + 20}`);
    const peak = Math.max(...shares, 0.001);
    this.bars = shares.map((share, angle) => {
      const height = (HEIGHT * share) / peak;
      return add("rect", { x: LEFT + STEP * angle, y: TOP + HEIGHT - height, width: STEP, height, "shape-rendering": "crispEdges" });
    });
    for (const [angle, text] of Object.entries(TICKS)) add("text", { x: LEFT + STEP * angle, y: TOP + HEIGHT + 14 }, text);
    const top = shares.indexOf(peak);
    if (top >= 0) add("text", { x: Math.min(Math.max(LEFT + STEP * top, 45), 350), y: 12 }, `${(100 * peak).toFixed(1)}% at ${top}°`);
    this.cursor = add("rect", { y: TOP, width: 1.5, height: HEIGHT, visibility: "hidden" });

    svg.onpointerdown = (down) => {
      let start;
      track(svg, down, ({ x }) => {
        const end = Math.min(Math.max(Math.floor((x - LEFT) / STEP), 0), 179);
        start ??= end;
        brushed(start === end ? around(start) : [Math.min(start, end), Math.max(start, end)]);
      });
    };
  }

  paint(colours, range) {
    this.bars.forEach((bar, angle) => bar.setAttribute("fill", !range || within(angle, range) ? colours[angle] : "#ddd6c7"));
  }

  pointAt(angle) {
    this.cursor.setAttribute("visibility", angle === null ? "hidden" : "visible");
    this.cursor.setAttribute("x", LEFT + STEP * angle);
  }
}
