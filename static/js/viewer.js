// A document's page in a viewer that zooms.

export function tiles(address, sheet, layer) {
  return { ...sheet, tileOverlap: 0, minLevel: 0, getTileUrl: (level, column, row) => `${address}${layer}/${level}/${column}/${row}` };
}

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
  // Turning or mirroring by key would part the page from its measured directions.
  viewer.addHandler("canvas-key", (event) => (event.preventDefaultAction = /^[rf]$/i.test(event.originalEvent.key)));
  const page = await new Promise((added) => viewer.addTiledImage({ tileSource: tiles(address, sheet, "page"), success: ({ item }) => added(item) }));
  return { viewer, page };
}
