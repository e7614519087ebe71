// Cases: open one, add its exhibits, box them, and examine them.

import { act, call, leave, on, reporting } from "./api.js";
import { placeIn } from "./boxing.js";
import "./chart.js";
import { follow, refresh } from "./live.js";
import { sign } from "./pad.js";
import "./texts.js";
import "./upload.js";
import "./verdict.js";

const BATCH = 50; // files

const { to: address, kind } = document.getElementById("case")?.dataset ?? {};

async function add(within, files) {
  const faults = [];
  try {
    for (let first = 0; first < files.length; first += BATCH) {
      const body = new FormData();
      body.set("kind", kind);
      body.set("role", within.closest("[data-role]").dataset.role);
      for (const file of files.slice(first, first + BATCH)) body.append("files", file);
      await call("POST", `${address}exhibits/`, body).catch((error) => faults.push(error.message));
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
  return add(input, files);
});
on("click", "[data-pad]", async (button) => {
  const file = await sign();
  if (file) await add(button, [file]);
});
if (address) for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
on("drop", "[data-role]", (section, { dataTransfer }) => add(section, [...dataTransfer.files]));
act("submit", "#examine", async (form) => {
  await call("POST", form.dataset.to, new FormData(form));
  await refresh("started");
  reporting(follow)(); // not awaited, so that another examination can be started meanwhile
});

act("click", "#use-stored", async ({ form }) => {
  const body = new FormData(form);
  body.set("collection", document.getElementById("stored").value);
  await leave(`${form.dataset.then}${(await call("POST", form.dataset.to, body)).id}/`);
});

on("change", "#archive", async (input) => {
  const body = new FormData();
  body.set("file", input.files[0]);
  input.value = "";
  await leave(`/cases/${(await call("POST", "/api/cases/import/", body)).id}/`);
});

act("submit", "#boxing", async (form, { submitter }) => {
  const further = submitter?.value && { role: submitter.value, kind: form.elements.kind.value };
  await call("POST", form.dataset.to, { ...placeIn(form), ...further });
  await leave(`${form.dataset.then}?kind=${further?.kind ?? form.dataset.kind}`);
});
