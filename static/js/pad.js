// A pad that records a signature with its time and pressure, as a CSV that Rex reads.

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
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    // Only a pen reports real pressure. A constant one tells Rex that there is none.
    const pressure = event.pointerType === "pen" ? event.pressure : 1;
    rows.push([x.toFixed(2), y.toFixed(2), event.timeStamp.toFixed(1), pressure, stroke]);
    path.setAttribute("d", `${path.getAttribute("d")}${command}${x} ${y}`);
  };
  svg.onpointerdown = (down) => {
    svg.setPointerCapture(down.pointerId);
    stroke += 1;
    note(down, "M");
    svg.onpointermove = (event) => {
      const all = event.getCoalescedEvents?.() ?? [];
      for (const one of all.length ? all : [event]) note(one, "L");
    };
  };
  svg.onlostpointercapture = () => (svg.onpointermove = null);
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
