// The form that edits a document's labels. Only what was changed is sent.

import { act, call, leave } from "./api.js";
import { isUnsaved, markSaved } from "./drafts.js";

act("submit", "#labels", async (form) => {
  const editedFields = [...form.querySelectorAll("[data-label]")].filter(isUnsaved);
  const metadata = Object.fromEntries(editedFields.map((field) => [field.dataset.label, field.value]));
  // With the former values, Rex can refuse to overwrite what someone else has changed meanwhile.
  const formerValues = Object.fromEntries(editedFields.map((field) => [field.dataset.label, field.defaultValue]));

  const newName = form.elements.name.value;
  const newValue = form.elements.value.value;
  const hasName = newName.trim() !== "";
  const hasValue = newValue.trim() !== "";
  if (hasName !== hasValue) throw new Error("A new label needs both a name and a value.");
  if (hasValue) metadata[newName] = newValue;

  await call("PATCH", form.dataset.to, { metadata, was: formerValues });
  for (const field of form.querySelectorAll("[data-draft]")) markSaved(field);
  await leave();
});
