// The whole window takes a drop: a near miss would otherwise open the file and leave Rex.

import { reporting } from "./api.js";

export function takeDrops(zone, take) {
  addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  addEventListener("dragleave", () => zone.classList.remove("over"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    reporting(take)(event.dataTransfer);
  });
}
