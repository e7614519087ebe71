// The drop zone: files and whole folders go to Rex in batches, and then become an import,
// or whatever job the zone names. A file travels here as { path, file }.

import { act, call, leave, on } from "./api.js";
import { takeDrops } from "./drops.js";

const MAX_BATCH_FILES = 50;
const MAX_BATCH_BYTES = 64 * 1024 * 1024;

const zone = document.getElementById("upload");

/** Return every file at or below a dropped entry of the file system. */
async function filesBelow(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = entry.createReader();
  let files = [];
  // A reader gives a folder's entries some at a time, and none at the end.
  while (true) {
    const children = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!children.length) return files;
    const filesByChild = await Promise.all(children.map(filesBelow));
    files = files.concat(...filesByChild);
  }
}

function filesOfDroppedItem(item) {
  const entry = item.webkitGetAsEntry();
  if (entry) return filesBelow(entry);
  const file = item.getAsFile();
  return [{ path: file.name, file }];
}

function* batches(files) {
  let batch = [];
  let bytes = 0;
  for (const item of files) {
    const isFull = batch.length === MAX_BATCH_FILES || bytes + item.file.size > MAX_BATCH_BYTES;
    if (batch.length && isFull) {
      yield batch;
      batch = [];
      bytes = 0;
    }
    batch.push(item);
    bytes += item.file.size;
  }
  yield batch;
}

/** Send the files, and show the progress in `panel`. Return the id of their upload. */
async function sendFiles(files, panel, signal) {
  const bar = panel.querySelector("progress");
  let uploadId;
  let sentCount = 0;
  for (const batch of batches(files)) {
    bar.max = files.length;
    bar.value = sentCount;
    panel.querySelector(".status").textContent = `Sent ${sentCount} of ${files.length} files`;

    const body = new FormData();
    if (uploadId !== undefined) body.set("upload", uploadId);
    for (const { path, file } of batch) {
      body.append("files", file, "file");
      body.append("paths", path);
    }
    const answer = await call("POST", "/api/imports/uploads/", body, { signal });
    uploadId = answer.upload;
    sentCount += batch.length;
  }
  return uploadId;
}

async function upload(files) {
  if (!files.length) throw new Error("There are no files in that folder.");
  const panel = zone.querySelector(".job");
  if (!panel.hidden) throw new Error("Wait for this upload to end, and then add more.");
  if (!zone.reportValidity()) return;

  // As on the command line, one folder names the collection, and paths begin within it.
  const [topName] = files[0].path.split("/");
  const prefix = `${topName}/`;
  const isOneFolder = files.every(({ path }) => path.startsWith(prefix));
  if (isOneFolder) files = files.map(({ path, file }) => ({ path: path.slice(prefix.length), file }));

  const jobFields = new FormData(zone);
  jobFields.set("folder", isOneFolder ? topName : "");
  // The zone may name a field that needs a name. Rex names a collection by itself.
  const nameField = zone.dataset.naming;
  if (nameField && !jobFields.get(nameField)?.trim()) {
    jobFields.set(nameField, isOneFolder || files.length === 1 ? topName : "My scans");
  }

  const cancellation = new AbortController();
  const { signal } = cancellation;
  panel.querySelector("button").onclick = () => cancellation.abort();
  panel.hidden = false;
  try {
    jobFields.set("upload", await sendFiles(files, panel, signal));
    const task = await call("POST", zone.dataset.to ?? "/api/imports/", jobFields, { signal });
    if (zone.dataset.then) await leave(`${zone.dataset.then}${task.id}/`);
    else await openCollectionOf(task);
  } finally {
    panel.hidden = true;
  }
}

function openCollectionOf(task) {
  return leave(`/collections/${task.collection}/`);
}

on("change", "#upload [type=file]", (input) => {
  const files = [...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  input.value = "";
  return upload(files);
});

// Enter in a field of the zone must not send its form.
on("submit", "#upload", () => {});

act("submit", "#iiif", async (form) => {
  const { collection, into, dpi } = zone.elements;
  const body = {
    ...Object.fromEntries(new FormData(form)),
    collection: collection.value,
    into: into.value || null,
    dpi: dpi.value || null,
  };
  const status = form.querySelector("output");
  status.value = "Asking the library for the manifest…";
  try {
    const task = await call("POST", "/api/imports/iiif/", body);
    await openCollectionOf(task);
  } finally {
    status.value = "";
  }
});

act("click", "#demo", async () => {
  const task = await call("POST", "/api/imports/demo/");
  await openCollectionOf(task);
});

if (zone) {
  takeDrops(zone, async ({ items }) => {
    const fileItems = [...items].filter((item) => item.kind === "file");
    if (!fileItems.length) return;
    // The items can be read only during the drop, so all are opened before anything is awaited.
    const filesByItem = await Promise.all(fileItems.map(filesOfDroppedItem));
    await upload(filesByItem.flat());
  });
}

// Back may bring this page again as it was left, in the middle of an upload that has since ended.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && zone) leave();
});
