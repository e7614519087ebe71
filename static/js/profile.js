// The orientation profile as a bar chart. Dragging across it chooses a range of angles.

import { track } from "./boxes.js";
import { clamp, HALF_TURN, isWithin } from "./numbers.js";

// The chart's layout, in the units of its SVG.
const MARGIN = { left: 16, right: 22, top: 16, foot: 20 };
const BAR_WIDTH = 2;
const HEIGHT = 110;
const AXIS_Y = MARGIN.top + HEIGHT;
const TICK_LABEL_Y = AXIS_Y + 14;
const PEAK_LABEL = { y: 12, minX: 45, maxX: 350 }; // The limits keep it within the chart.

const TICK_LABELS = { 0: "0° —", 45: "45° /", 90: "90° |", 135: "135° \\", 180: "180° —" };
const MIN_AXIS_TOP = 0.001; // as a share of the contour, so that an empty profile can be drawn
const CLICK_REACH_DEGREES = 5; // on each side of an angle that is clicked
const UNSELECTED_COLOUR = "#ddd6c7";

/** Return the range of angles, [from, to], that a click on one angle chooses. */
export function rangeAround(angle) {
  return [(angle + HALF_TURN - CLICK_REACH_DEGREES) % HALF_TURN, (angle + CLICK_REACH_DEGREES) % HALF_TURN];
}

function xOf(angle) {
  return MARGIN.left + BAR_WIDTH * angle;
}

function angleAt(x) {
  return clamp(Math.floor((x - MARGIN.left) / BAR_WIDTH), 0, HALF_TURN - 1);
}

function addElement(svg, tag, attributes, text = "") {
  const element = document.createElementNS(svg.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  svg.append(element);
  return element;
}

/** A chart with one bar for each degree of a profile. */
export class ProfileChart {
  /** Draw `shares` into an empty SVG. A click or a drag on it calls `onSelect([from, to])`. */
  constructor(svg, shares, onSelect) {
    svg.setAttribute("viewBox", `0 0 ${xOf(HALF_TURN) + MARGIN.right} ${AXIS_Y + MARGIN.foot}`);
    const peak = Math.max(...shares, MIN_AXIS_TOP);
    this.bars = shares.map((share, angle) => {
      const height = (HEIGHT * share) / peak;
      const bar = { x: xOf(angle), y: AXIS_Y - height, width: BAR_WIDTH, height, "shape-rendering": "crispEdges" };
      return addElement(svg, "rect", bar);
    });
    for (const [angle, label] of Object.entries(TICK_LABELS)) {
      addElement(svg, "text", { x: xOf(Number(angle)), y: TICK_LABEL_Y }, label);
    }
    const peakAngle = shares.indexOf(peak);
    if (peakAngle >= 0) {
      const x = clamp(xOf(peakAngle), PEAK_LABEL.minX, PEAK_LABEL.maxX);
      addElement(svg, "text", { x, y: PEAK_LABEL.y }, `${(100 * peak).toFixed(1)}% at ${peakAngle}°`);
    }
    this.cursor = addElement(svg, "rect", { y: MARGIN.top, width: 1.5, height: HEIGHT, visibility: "hidden" });

    svg.onpointerdown = (press) => {
      let start;
      track(svg, press, ({ x }) => {
        const end = angleAt(x);
        start ??= end;
        if (start === end) onSelect(rangeAround(start));
        else onSelect([Math.min(start, end), Math.max(start, end)]);
      });
    };
  }

  /** Colour the bars, and grey those outside `range` if there is one. */
  paint(colours, range) {
    for (const [angle, bar] of this.bars.entries()) {
      const isSelected = !range || isWithin(angle, range);
      bar.setAttribute("fill", isSelected ? colours[angle] : UNSELECTED_COLOUR);
    }
  }

  /** Mark an angle with the cursor, or hide the cursor for null. */
  pointAt(angle) {
    this.cursor.setAttribute("visibility", angle === null ? "hidden" : "visible");
    this.cursor.setAttribute("x", xOf(angle ?? 0));
  }
}
