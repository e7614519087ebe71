// The texts of a case and the remarks in its chart. Each is saved when it is left, and "Saved." is true.
//
// They are not saved at every key: the log keeps each wording that is saved, and the report prints the log.

import { act, call, on, reporting } from "./api.js";
import { isUnsaved, markSaved } from "./drafts.js";

const FIELDS = "#texts [data-draft], [data-crop] [data-draft]";

const status = document.querySelector("#texts output");
// Saves run one at a time, so that an earlier wording never lands last.
let lastSave = Promise.resolve();

function unsavedFields() {
  return [...document.querySelectorAll(FIELDS)].filter(isUnsaved);
}

function showStatus(message) {
  if (status) status.value = message;
}

async function saveFields(options) {
  for (const field of unsavedFields().filter((field) => field.validity.valid)) {
    const { crop: cropAddress, to: caseAddress } = field.closest("[data-crop], #case").dataset;
    const sentText = field.value;
    await call("PATCH", cropAddress ?? caseAddress, { [field.name]: sentText }, options);
    markSaved(field, sentText);
  }
  const invalidField = unsavedFields().find((field) => !field.reportValidity());
  if (invalidField) throw new Error("A case needs a reference.");
}

/** Save all that was typed. The promise resolves when Rex has stored it, and fails if it has not. */
function save(options) {
  const attempt = lastSave.then(async () => {
    if (!unsavedFields().length) {
      if (status?.value.startsWith("Not saved")) showStatus("Nothing has been changed here.");
      return;
    }
    try {
      await saveFields(options);
    } catch (error) {
      showStatus("Not saved. Your text is still here: try Save again.");
      throw error;
    }
    showStatus(unsavedFields().length ? "Not saved yet." : "Saved.");
  });
  lastSave = attempt.catch(() => {});
  return attempt;
}

on("input", FIELDS, () => showStatus("Not saved yet."));
on("change", FIELDS, () => save());
act("submit", "#texts", () => save());

// A report or an archive must hold what was typed just before it was asked for.
act("click", "a[data-after-saving]", async (link, event) => {
  event.preventDefault();
  await save();
  location.assign(link.href);
});

// A closed tab forgets its drafts. So save them, and ask first if saving has been failing.
addEventListener("beforeunload", (event) => {
  if (!unsavedFields().length) return;
  save({ keepalive: true }).catch(() => {});
  if (status?.value.startsWith("Not saved.")) event.preventDefault();
});

// Drafts from before a reload are saved at once.
if (unsavedFields().length) reporting(save)();
