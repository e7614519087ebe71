// A plate: box a form, choose its instances, and export them with captions.

import { act, csrfHeaders, on, request } from "./api.js";
import { placeIn } from "./boxing.js";
import { changeQuery } from "./live.js";

function chosenCells(form) {
  const cells = [];
  for (const row of form.querySelectorAll("[data-document]")) {
    const box = row.querySelector(":checked").value;
    if (!box) continue; // The reader chose "None".
    const caption = row.querySelector("[type=text]").value;
    cells.push({ document: row.dataset.document, box: box.split(","), caption });
  }
  return cells;
}

function download(blob, fileName) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = fileName;
  link.click();
}

on("submit", "#form", async (form) => {
  await changeQuery({ box: placeIn(form).box.join() });
  scrollTo(0, 0);
});

act("submit", "#plate", async (form) => {
  const title = document.getElementById("plate-title").value;
  const response = await request("/api/plates/", {
    method: "POST",
    headers: { ...csrfHeaders, "Content-Type": "application/json" },
    body: JSON.stringify({ title, cells: chosenCells(form) }),
  });
  download(await response.blob(), `${title || "Plate"}.pdf`);
});
