// The form that edits a document's labels. Only what was changed is sent.

import { call, on } from "./api.js";

on("submit", "#labels", async (form) => {
  const { writer, name, value } = form.elements;
  const edited = [...form.querySelectorAll("[data-label]")].filter((field) => field.value !== field.defaultValue);
  const metadata = Object.fromEntries(edited.map((field) => [field.dataset.label, field.value]));
  if (!name.value.trim() !== !value.value.trim()) throw new Error("A new label needs both a name and a value.");
  if (value.value.trim()) metadata[name.value] = value.value;
  await call("PATCH", form.dataset.to, { metadata, writer: writer.value === writer.defaultValue ? undefined : writer.value });
  location.reload();
});
