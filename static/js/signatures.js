// Signature cases: open one, add its exhibits, box them, and start the verification.

import { call, on } from "./api.js";
import { dragBox } from "./boxes.js";
import { refresh } from "./live.js";
import { sign } from "./pad.js";
import "./upload.js";
import "./verdict.js";

const BATCH = 50; // files

const address = document.getElementById("case")?.dataset.to;

async function add(within, files) {
  try {
    for (let first = 0; first < files.length; first += BATCH) {
      const body = new FormData();
      body.set("role", within.closest("[data-role]").dataset.role);
      for (const file of files.slice(first, first + BATCH)) body.append("files", file);
      await call("POST", `${address}exhibits/`, body);
    }
  } finally {
    await refresh("added");
  }
}

on("submit", "#new-case", async (form) => {
  const { id } = await call("POST", "/api/cases/", Object.fromEntries(new FormData(form)));
  location.assign(`/signatures/cases/${id}/`);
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
on("submit", "#verify", async (form) => {
  await call("POST", `${address}verify/`, Object.fromEntries(new FormData(form)));
  location.reload();
});

on("click", "#use-stored", async ({ form }) => {
  const body = new FormData(form);
  body.set("collection", document.getElementById("stored").value);
  location.assign(`${form.dataset.then}${(await call("POST", form.dataset.to, body)).id}/`);
});

on("change", "#boxing [name=page]", (input) => {
  const image = document.querySelector("#boxed img");
  if (input.reportValidity()) image.src = `${image.src.split("?")[0]}?page=${input.value}`;
});
on("pointerdown", "#boxed svg", async (svg, down) => {
  const box = await dragBox(svg, down);
  box?.forEach((edge, at) => (document.getElementsByName("edge")[at].value = (100 * edge).toFixed(1)));
});
on("submit", "#boxing", async (form, { submitter }) => {
  const box = new FormData(form).getAll("edge").map((edge) => edge / 100);
  await call("POST", form.dataset.to, { page: form.elements.page.value, box, role: submitter?.value || undefined });
  location.assign(form.dataset.then);
});
