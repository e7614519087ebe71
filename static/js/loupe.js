// The loupe: the page's own tiles, enlarged, with the contour over them.

import { veil } from "./contour.js";

const DIAMETER = 240; // px on the screen
const SIZES_ACROSS = 5; // It shows about a word,
const MIN_GAIN = 2; // and always enlarges.

export class Loupe {
  constructor(canvas, sheet) {
    canvas.width = canvas.height = DIAMETER * devicePixelRatio;
    Object.assign(this, { canvas, sheet, tiles: new Map(), context: canvas.getContext("2d") });
  }

  hide() {
    this.canvas.hidden = true;
  }

  /** `pointer` is in the viewer, `point` in the page, and `zoom` is the viewer's own scale. */
  show(pointer, point, zoom, contour, colours, range) {
    Object.assign(this.canvas.style, { left: `${pointer.x}px`, top: `${pointer.y}px` });
    this.canvas.hidden = false;
    const scale = Math.max(DIAMETER / (SIZES_ACROSS * contour.size), MIN_GAIN * zoom) * devicePixelRatio;
    const reach = this.canvas.width / scale / 2;
    const view = { x: point.x - reach, y: point.y - reach, scale };
    this.redraw = () => {
      veil(this.context, 1);
      this.drawPage(view, 2 * reach);
      veil(this.context, 0.55);
      contour.draw(this.context, view, colours, range, 3 * devicePixelRatio);
    };
    this.redraw();
  }

  drawPage(view, extent) {
    const { width, height, tileSize, address } = this.sheet;
    const level = Math.ceil(Math.log2(Math.max(width, height)));
    const span = (from, side) => {
      const first = Math.floor(Math.max(from, 0) / tileSize);
      const end = Math.ceil(Math.min(from + extent, side) / tileSize);
      return Array.from({ length: Math.max(end - first, 0) }, (_, at) => first + at);
    };
    for (const column of span(view.x, width)) {
      for (const row of span(view.y, height)) {
        const tile = this.tile(`${address}page/${level}/${column}/${row}`);
        const place = [column * tileSize - view.x, row * tileSize - view.y, tile.naturalWidth, tile.naturalHeight];
        if (tile.naturalWidth) this.context.drawImage(tile, ...place.map((length) => length * view.scale));
      }
    }
  }

  tile(src) {
    if (!this.tiles.has(src)) this.tiles.set(src, Object.assign(new Image(), { src, onload: () => this.redraw() }));
    return this.tiles.get(src);
  }
}
