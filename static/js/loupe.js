// The loupe: the page's tiles, enlarged, with the contour over them.

import { veil } from "./contour.js";

const DIAMETER_PX = 240; // on the screen
const SIZES_ACROSS = 5; // It shows about a word.
const MIN_MAGNIFICATION = 2; // over the viewer, so that it always enlarges
const VEIL_OPACITY = 0.55;
const LINE_WIDTH_PX = 3;

/** A round canvas that follows the pointer over the viewer. */
export class Loupe {
  /** `sheet` has the page's `width`, `height` and `tileSize` in pixels, and its document's `address`. */
  constructor(canvas, sheet) {
    canvas.width = DIAMETER_PX * devicePixelRatio;
    canvas.height = DIAMETER_PX * devicePixelRatio;
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
    this.sheet = sheet;
    this.tiles = new Map();
  }

  hide() {
    this.canvas.hidden = true;
  }

  /** Show the loupe at `pointer` in the viewer, centred on `point` in the page. `zoom` is the viewer's scale. */
  show(pointer, point, zoom, contour, colours, range) {
    this.canvas.style.left = `${pointer.x}px`;
    this.canvas.style.top = `${pointer.y}px`;
    this.canvas.hidden = false;

    const wordScale = DIAMETER_PX / (SIZES_ACROSS * contour.size);
    const scale = Math.max(wordScale, MIN_MAGNIFICATION * zoom) * devicePixelRatio;
    const radius = this.canvas.width / scale / 2; // in pixels of the page
    const view = { x: point.x - radius, y: point.y - radius, scale };
    // This is called again when a tile arrives.
    this.redraw = () => {
      veil(this.context, 1);
      this.drawPage(view, 2 * radius);
      veil(this.context, VEIL_OPACITY);
      contour.draw(this.context, view, colours, range, LINE_WIDTH_PX * devicePixelRatio);
    };
    this.redraw();
  }

  /** Draw the square of `extent` pixels of the page that begins at the view's corner. */
  drawPage(view, extent) {
    const { width, height, tileSize, address } = this.sheet;
    const fullSizeLevel = Math.ceil(Math.log2(Math.max(width, height)));
    for (const column of tileIndices(view.x, extent, width, tileSize)) {
      for (const row of tileIndices(view.y, extent, height, tileSize)) {
        const tile = this.tile(`${address}page/${fullSizeLevel}/${column}/${row}`);
        if (!tile.naturalWidth) continue; // It has not arrived yet.
        const left = column * tileSize - view.x;
        const top = row * tileSize - view.y;
        const rectangle = [left, top, tile.naturalWidth, tile.naturalHeight];
        this.context.drawImage(tile, ...rectangle.map((length) => length * view.scale));
      }
    }
  }

  /** Return the image of a tile, and start loading it if it is new. */
  tile(address) {
    if (!this.tiles.has(address)) {
      const image = new Image();
      image.src = address;
      image.onload = () => this.redraw();
      this.tiles.set(address, image);
    }
    return this.tiles.get(address);
  }
}

/** Return the indices of the tiles that cover `extent` pixels from `start`, along one side of the page. */
function tileIndices(start, extent, sideLength, tileSize) {
  const first = Math.floor(Math.max(start, 0) / tileSize);
  const end = Math.ceil(Math.min(start + extent, sideLength) / tileSize);
  return Array.from({ length: Math.max(end - first, 0) }, (_, offset) => first + offset);
}
