// An orientation profile as a line, in the SVG of templates/corpus/parts/curve.html.

import { HALF_TURN } from "./numbers.js";

// The plotting area, in the SVG's units.
export const CURVE_WIDTH = 540;
export const CURVE_HEIGHT = 170;

/** Draw a profile as the line of class "subject" (solid) or "other" (dashed), on an axis up to `maxShare`. */
export function drawCurve(className, shares, maxShare) {
  const points = shares.map((share, angle) => {
    const x = (CURVE_WIDTH * angle) / HALF_TURN;
    const y = CURVE_HEIGHT * (1 - Math.min(share / maxShare, 1));
    return [x, y];
  });
  document.querySelector(`#curve .${className}`).setAttribute("points", points.flat().join());
}
