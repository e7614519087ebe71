// The form that edits a document's labels. Only what was changed is sent.

import { act, call, leave } from "./api.js";
import { isUnsaved, markSaved } from "./drafts.js";

act("submit", "#labels", async (form) => {
  const { name, value } = form.elements;
  const edited = [...form.querySelectorAll("[data-label]")].filter(isUnsaved);
  const metadata = Object.fromEntries(edited.map((field) => [field.dataset.label, field.value]));
  if (!name.value.trim() !== !value.value.trim()) throw new Error("A new label needs both a name and a value.");
  if (value.value.trim()) metadata[name.value] = value.value;
  const was = Object.fromEntries(edited.map((field) => [field.dataset.label, field.defaultValue]));
  await call("PATCH", form.dataset.to, { metadata, was });
  for (const field of form.querySelectorAll("[data-draft]")) markSaved(field);
  await leave();
});
