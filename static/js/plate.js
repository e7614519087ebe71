// A plate: box a form, choose its instances, and export them with captions.

import { act, headers, on, request } from "./api.js";
import { placeIn } from "./boxing.js";
import { go } from "./live.js";

on("submit", "#form", async (form) => {
  await go({ box: placeIn(form).box.join() });
  scrollTo(0, 0);
});
act("submit", "#plate", async (form) => {
  const cells = [...form.querySelectorAll("[data-document]")].flatMap((row) => {
    const box = row.querySelector(":checked").value;
    return box ? [{ document: row.dataset.document, box: box.split(","), caption: row.querySelector("[type=text]").value }] : [];
  });
  const title = document.getElementById("plate-title").value;
  const sent = { method: "POST", headers: { ...headers, "Content-Type": "application/json" }, body: JSON.stringify({ title, cells }) };
  const href = URL.createObjectURL(await (await request("/api/plates/", sent)).blob());
  Object.assign(document.createElement("a"), { href, download: `${title || "Plate"}.pdf` }).click();
});
