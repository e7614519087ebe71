// The measured contour of a page: find its points, and draw them in the colours of their angles.

import { request } from "./api.js";
import { isWithin, toRadians } from "./numbers.js";

const POINTS_PER_SIZE = 16; // along the contour. A size is about the height of a small letter.
const NUMBERS_PER_POINT = 3; // x, y and angle
const MIN_DASH_SPACING_PX = 1.2; // Points that lie closer on the canvas are skipped.
const HALF_DASH_PER_SPACING = 0.6; // Over a half, so that neighbouring dashes overlap.
const MIN_HALF_DASH_PX = 0.8;

/** The points along the edge of a page's ink, each with its angle from the baseline. */
export class Contour {
  /** `size` is in pixels of the page, `points` is flat, and `skew` is the baseline's angle in degrees. */
  constructor(size, points, skew) {
    this.size = size;
    this.points = points;
    this.skew = skew;
  }

  /** Fetch a contour, which Rex sends as float32: the size of the writing, and then the points. */
  static async load(address, skew) {
    const response = await request(address);
    const numbers = new Float32Array(await response.arrayBuffer());
    return new Contour(numbers[0], numbers.subarray(1), skew);
  }

  /** Return the angle of the nearest point within `reach` pixels of the page, or null. */
  angleNear(x, y, reach) {
    const { points } = this;
    let nearestAngle = null;
    let minSquaredDistance = reach * reach;
    for (let offset = 0; offset < points.length; offset += NUMBERS_PER_POINT) {
      const squaredDistance = (points[offset] - x) ** 2 + (points[offset + 1] - y) ** 2;
      if (squaredDistance < minSquaredDistance) {
        nearestAngle = points[offset + 2];
        minSquaredDistance = squaredDistance;
      }
    }
    return nearestAngle;
  }

  /**
   * Draw a dash along each point's direction, or only at those whose angle is in `range` if there is one.
   *
   * `view` has the canvas's corner in the page, `x` and `y`, and its pixels to one of the page, `scale`.
   */
  draw(context, view, colours, range, lineWidth) {
    const { points } = this;
    const spacing = (view.scale * this.size) / POINTS_PER_SIZE;
    const stride = Math.ceil(MIN_DASH_SPACING_PX / spacing);
    const halfDash = Math.max(HALF_DASH_PER_SPACING * spacing * stride, MIN_HALF_DASH_PX);
    const right = context.canvas.width + halfDash;
    const foot = context.canvas.height + halfDash;

    // All dashes of one angle share a path, so that they are stroked at once.
    const dashesByAngle = colours.map((_colour, angle) => {
      if (range && !isWithin(angle, range)) return null;
      const radians = toRadians(angle + this.skew);
      return { path: new Path2D(), dx: halfDash * Math.cos(radians), dy: -halfDash * Math.sin(radians) };
    });
    for (let offset = 0; offset < points.length; offset += NUMBERS_PER_POINT * stride) {
      const dashes = dashesByAngle[points[offset + 2]];
      const x = (points[offset] - view.x) * view.scale;
      const y = (points[offset + 1] - view.y) * view.scale;
      const isOnCanvas = x > -halfDash && y > -halfDash && x < right && y < foot;
      if (dashes && isOnCanvas) {
        dashes.path.moveTo(x - dashes.dx, y - dashes.dy);
        dashes.path.lineTo(x + dashes.dx, y + dashes.dy);
      }
    }

    context.lineWidth = lineWidth;
    for (const [angle, dashes] of dashesByAngle.entries()) {
      context.strokeStyle = colours[angle];
      if (dashes) context.stroke(dashes.path);
    }
  }
}

/** Fade what is on a canvas towards white, so that the colours stand out. */
export function veil(context, opacity) {
  context.fillStyle = `rgb(255 255 255 / ${opacity})`;
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
}
