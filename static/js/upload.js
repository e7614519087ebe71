// The drop zone: files and whole folders go to Rex in batches, and then become an import,
// or whatever job the zone names.

import { act, call, leave, on } from "./api.js";
import { takeDrops } from "./drops.js";

const BATCH_FILES = 50;
const BATCH_BYTES = 64 << 20;

const zone = document.getElementById("upload");

/** [path, file] for everything below a dropped entry. */
async function filesBelow(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader();
  let found = [];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    found = found.concat(...(await Promise.all(some.map(filesBelow))));
  }
  return found;
}

function* batches(files) {
  let batch = [];
  let bytes = 0;
  for (const item of files) {
    if (batch.length === BATCH_FILES || (batch.length && bytes + item[1].size > BATCH_BYTES)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(item);
    bytes += item[1].size;
  }
  yield batch;
}

async function upload(files) {
  if (!files.length) throw new Error("There are no files in that folder.");
  const panel = zone.querySelector(".job");
  if (!panel.hidden) throw new Error("Wait for this upload to end, and then add more.");
  if (!zone.reportValidity()) return;
  // As on the command line, one folder names the collection, and paths begin within it.
  const [top] = files[0][0].split("/");
  const oneFolder = files.every(([path]) => path.startsWith(`${top}/`));
  const start = new FormData(zone);
  start.set("folder", oneFolder ? top : "");
  const { naming } = zone.dataset; // a field that needs a name. Rex names a collection by itself.
  if (naming && !start.get(naming)?.trim()) start.set(naming, oneFolder || files.length === 1 ? top : "My scans");

  const stopping = new AbortController();
  panel.querySelector("button").onclick = () => stopping.abort();
  panel.hidden = false;
  try {
    let sent = 0;
    for (const batch of batches(files)) {
      Object.assign(panel.querySelector("progress"), { max: files.length, value: sent });
      panel.querySelector(".status").textContent = `Sent ${sent} of ${files.length} files`;
      const body = new FormData();
      if (start.has("upload")) body.set("upload", start.get("upload"));
      for (const [path, file] of batch) {
        body.append("files", file, "file");
        body.append("paths", oneFolder ? path.slice(top.length + 1) : path);
      }
      start.set("upload", (await call("POST", "/api/imports/uploads/", body, { signal: stopping.signal })).upload);
      sent += batch.length;
    }
    const started = await call("POST", zone.dataset.to ?? "/api/imports/", start, { signal: stopping.signal });
    await (zone.dataset.then ? leave(`${zone.dataset.then}${started.id}/`) : watch(started));
  } finally {
    panel.hidden = true;
  }
}

function watch(task) {
  return leave(`/collections/${task.collection}/`);
}

on("change", "#upload [type=file]", (input) => {
  const files = [...input.files].map((file) => [file.webkitRelativePath || file.name, file]);
  input.value = "";
  return upload(files);
});
on("submit", "#upload", () => {});
act("submit", "#iiif", async (form) => {
  const { collection, into, dpi } = zone.elements;
  const target = { collection: collection.value, into: into.value || null, dpi: dpi.value || null };
  const status = form.querySelector("output");
  status.value = "Asking the library for the manifest…";
  try {
    await watch(await call("POST", "/api/imports/iiif/", { ...Object.fromEntries(new FormData(form)), ...target }));
  } finally {
    status.value = "";
  }
});
act("click", "#demo", async () => watch(await call("POST", "/api/imports/demo/")));

if (zone) {
  takeDrops(zone, async ({ items }) => {
    const found = [...items]
      .filter((item) => item.kind === "file")
      .map((item) => [item.webkitGetAsEntry(), item.getAsFile()])
      .map(([entry, file]) => (entry ? filesBelow(entry) : [[file.name, file]]));
    if (found.length) await upload((await Promise.all(found)).flat());
  });
}
// Back may bring this page again as it was left, in the middle of an upload that has since ended.
addEventListener("pageshow", ({ persisted }) => persisted && zone && leave());
