// Cases: open one, add its exhibits, box them, and examine them.

import { act, call, leave, on, reporting } from "./api.js";
import { placeIn } from "./boxing.js";
import "./chart.js";
import { followJobs, refresh } from "./live.js";
import { recordSignature } from "./pad.js";
import "./texts.js";
import "./upload.js";
import "./verdict.js";

const MAX_BATCH_FILES = 50;

const { to: caseAddress, kind } = document.getElementById("case")?.dataset ?? {};

/** Add files as known or as questioned, by the section that holds `element`. A refused batch stops no other. */
async function addExhibits(element, files) {
  const faults = [];
  try {
    for (let start = 0; start < files.length; start += MAX_BATCH_FILES) {
      const body = new FormData();
      body.set("kind", kind);
      body.set("role", element.closest("[data-role]").dataset.role);
      for (const file of files.slice(start, start + MAX_BATCH_FILES)) body.append("files", file);
      await call("POST", `${caseAddress}exhibits/`, body).catch((error) => faults.push(error.message));
    }
    if (faults.length) throw new Error(faults.join(" "));
  } finally {
    await refresh("added");
  }
}

act("submit", "#new-case", async (form, { submitter }) => {
  const { id } = await call("POST", "/api/cases/", Object.fromEntries(new FormData(form)));
  await leave(`/cases/${id}/?kind=${submitter.value}`);
});

on("change", "[data-role] [type=file]", (input) => {
  const files = [...input.files];
  input.value = "";
  return addExhibits(input, files);
});

on("click", "[data-pad]", async (button) => {
  const file = await recordSignature();
  if (file) await addExhibits(button, [file]);
});

if (caseAddress) {
  // The browser would otherwise open a dropped file, and leave the case.
  for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
}
on("drop", "[data-role]", (section, { dataTransfer }) => addExhibits(section, [...dataTransfer.files]));

act("submit", "#examine", async (form) => {
  await call("POST", form.dataset.to, new FormData(form));
  await refresh("started");
  // This is not awaited, so that another examination can be started meanwhile.
  reporting(followJobs)();
});

act("click", "#use-stored", async ({ form }) => {
  const body = new FormData(form);
  body.set("collection", document.getElementById("stored").value);
  const evaluation = await call("POST", form.dataset.to, body);
  await leave(`${form.dataset.then}${evaluation.id}/`);
});

on("change", "#archive", async (input) => {
  const body = new FormData();
  body.set("file", input.files[0]);
  input.value = "";
  const importedCase = await call("POST", "/api/cases/import/", body);
  await leave(`/cases/${importedCase.id}/`);
});

act("submit", "#boxing", async (form, { submitter }) => {
  // A button that names a role adds the box as a further exhibit, and leaves this one as it is.
  const role = submitter?.value;
  const furtherExhibit = role ? { role, kind: form.elements.kind.value } : {};
  await call("POST", form.dataset.to, { ...placeIn(form), ...furtherExhibit });
  await leave(`${form.dataset.then}?kind=${furtherExhibit.kind ?? form.dataset.kind}`);
});
