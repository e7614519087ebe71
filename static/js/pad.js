// A pad that records a signature with its time and pressure, as a CSV that Rex reads.

import { pointOn, track } from "./boxes.js";

const CSV_HEADER = "x,y,time,pressure,stroke";

const dialog = document.getElementById("pad");

function csvFile(rows) {
  const [isoTime] = new Date().toISOString().split(".");
  const time = isoTime.replace("T", " ").replaceAll(":", ".");
  return new File([[CSV_HEADER, ...rows].join("\n")], `signed ${time}.csv`);
}

/** Open the pad. Resolve to the file of the signature, or to null if the person cancels. */
export function recordSignature() {
  const svg = dialog.querySelector("svg");
  const path = svg.querySelector("path");
  let rows;
  let strokeNumber;

  function clear() {
    rows = [];
    strokeNumber = 0;
    path.setAttribute("d", "");
  }

  function addSample(event, pathCommand) {
    const { x, y } = pointOn(svg, event);
    // Only a pen reports real pressure. A constant one tells Rex that there is none.
    const pressure = event.pointerType === "pen" ? event.pressure : 1;
    rows.push([x.toFixed(2), y.toFixed(2), event.timeStamp.toFixed(1), pressure, strokeNumber]);
    path.setAttribute("d", `${path.getAttribute("d")}${pathCommand}${x} ${y}`);
  }

  svg.onpointerdown = (press) => {
    strokeNumber += 1;
    track(svg, press, (_point, event) => {
      // A browser may merge several samples of a pen into one event.
      const mergedEvents = event.getCoalescedEvents?.() ?? [];
      const samples = mergedEvents.length ? mergedEvents : [event];
      const pathCommand = event === press ? "M" : "L";
      for (const sample of samples) addSample(sample, pathCommand);
    });
  };
  document.getElementById("wipe").onclick = clear;

  clear();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue ? csvFile(rows) : null);
  });
}
