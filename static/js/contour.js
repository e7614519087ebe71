// The measured contour of a page: find its points, and draw them in the colours of their angles.

import { request } from "./api.js";
import { within } from "./palettes.js";

const POINTS_TO_A_SIZE = 16;

export class Contour {
  static async load(address, skew) {
    const numbers = new Float32Array(await (await request(address)).arrayBuffer());
    return Object.assign(new Contour(), { size: numbers[0], points: numbers.subarray(1), skew });
  }

  /** The angle of the nearest point within `reach`, or null. */
  angleNear(x, y, reach) {
    const { points } = this;
    let [angle, least] = [null, reach * reach];
    for (let at = 0; at < points.length; at += 3) {
      const distance = (points[at] - x) ** 2 + (points[at + 1] - y) ** 2;
      if (distance < least) [angle, least] = [points[at + 2], distance];
    }
    return angle;
  }

  /** A dash along each point's direction. `view` is the canvas's corner in the page, and its scale. */
  draw(context, view, colours, range, width) {
    const { points } = this;
    const apart = (view.scale * this.size) / POINTS_TO_A_SIZE;
    const stride = Math.ceil(1.2 / apart);
    const half = Math.max(0.6 * apart * stride, 0.8);
    const [right, foot] = [context.canvas.width + half, context.canvas.height + half];
    const dashes = colours.map((_, angle) => {
      const radians = ((angle + this.skew) * Math.PI) / 180;
      const shown = !range || within(angle, range);
      return shown && { path: new Path2D(), dx: half * Math.cos(radians), dy: -half * Math.sin(radians) };
    });
    for (let at = 0; at < points.length; at += 3 * stride) {
      const dash = dashes[points[at + 2]];
      const x = (points[at] - view.x) * view.scale;
      const y = (points[at + 1] - view.y) * view.scale;
      if (dash && x > -half && y > -half && x < right && y < foot) {
        dash.path.moveTo(x - dash.dx, y - dash.dy);
        dash.path.lineTo(x + dash.dx, y + dash.dy);
      }
    }
    context.lineWidth = width;
    dashes.forEach((dash, angle) => {
      context.strokeStyle = colours[angle];
      if (dash) context.stroke(dash.path);
    });
  }
}

/** Fade what is on a canvas, so that the colours stand out. */
export function veil(context, opacity) {
  context.fillStyle = `rgb(255 255 255 / ${opacity})`;
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
}
