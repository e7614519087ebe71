// A document's page in an OpenSeadragon viewer, which zooms.

/** Return the source of tiles for a layer, "page" or "ink", of the document at `address`. */
export function tileSource(address, sheet, layer) {
  return {
    ...sheet,
    tileOverlap: 0,
    minLevel: 0,
    getTileUrl: (level, column, row) => `${address}${layer}/${level}/${column}/${row}`,
  };
}

/** Add a source of tiles to a viewer, and resolve to its tiled image. */
export function addLayer(viewer, source) {
  return new Promise((resolve) => {
    viewer.addTiledImage({ tileSource: source, success: ({ item }) => resolve(item) });
  });
}

/** Show a document's page in the element `frame`. Resolve to the `viewer`, and to the `page` as its tiled image. */
export async function openViewer(frame, address, sheet) {
  const viewer = OpenSeadragon({
    element: frame,
    drawer: "canvas",
    showNavigationControl: false,
    maxZoomPixelRatio: 6,
    animationTime: 0.35,
    immediateRender: true,
    gestureSettingsMouse: { clickToZoom: false, dblClickToZoom: true },
  });
  viewer.canvas.setAttribute("role", "application");
  viewer.canvas.setAttribute("aria-label", "The page. Arrow keys move it; plus and minus zoom.");
  // Rotating (R) or flipping (F) by key would part the page from its measured directions.
  viewer.addHandler("canvas-key", (event) => {
    event.preventDefaultAction = /^[rf]$/i.test(event.originalEvent.key);
  });
  const page = await addLayer(viewer, tileSource(address, sheet, "page"));
  return { viewer, page };
}
