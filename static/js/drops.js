// Files dropped on the page.

import { reporting } from "./api.js";

/**
 * Call `onDrop(dataTransfer)` for a drop, and light up `zone` while something is dragged.
 *
 * The whole window takes the drop, since a near miss would otherwise open the file and leave Rex.
 */
export function takeDrops(zone, onDrop) {
  addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  addEventListener("dragleave", () => zone.classList.remove("over"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    reporting(onDrop)(event.dataTransfer);
  });
}
