// A pad that records a signature with its time and pressure, as a CSV that Rex reads.

import { pointOn, track } from "./boxes.js";

const dialog = document.getElementById("pad");

/** Open the pad. Gives a file, or nothing if the person cancels. */
export function sign() {
  const svg = dialog.querySelector("svg");
  const path = svg.querySelector("path");
  let rows, stroke;
  const wipe = () => {
    [rows, stroke] = [[], 0];
    path.setAttribute("d", "");
  };
  const note = (event, command) => {
    const { x, y } = pointOn(svg, event);
    // Only a pen reports real pressure. A constant one tells Rex that there is none.
    const pressure = event.pointerType === "pen" ? event.pressure : 1;
    rows.push([x.toFixed(2), y.toFixed(2), event.timeStamp.toFixed(1), pressure, stroke]);
    path.setAttribute("d", `${path.getAttribute("d")}${command}${x} ${y}`);
  };
  svg.onpointerdown = (down) => {
    stroke += 1;
    track(svg, down, (point, event) => {
      const all = event.getCoalescedEvents?.() ?? [];
      for (const one of all.length ? all : [event]) note(one, event === down ? "M" : "L");
    });
  };
  document.getElementById("wipe").onclick = wipe;
  wipe();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((give) => {
    dialog.onclose = () => {
      const name = `signed ${new Date().toISOString().slice(0, 19).replace("T", " ").replaceAll(":", ".")}.csv`;
      give(dialog.returnValue && new File([["x,y,time,pressure,stroke", ...rows].join("\n")], name));
    };
  });
}
