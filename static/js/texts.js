// The texts of a case and the remarks in its chart. Each is saved when it is left, and "Saved." is true.
//
// Not at every key: the log keeps each wording that is saved, and the report prints the log.

import { act, call, on, reporting } from "./api.js";
import { isUnsaved, markSaved } from "./drafts.js";

const FIELDS = "#texts [data-draft], [data-crop] [data-draft]";

const status = document.querySelector("#texts output");
let saving = Promise.resolve(); // One at a time, so that an earlier wording never lands last.

function unsavedFields() {
  return [...document.querySelectorAll(FIELDS)].filter(isUnsaved);
}

function tell(message) {
  if (status) status.value = message;
}

async function saveFields(options) {
  for (const field of unsavedFields().filter((field) => field.validity.valid)) {
    const { crop, to } = field.closest("[data-crop], #case").dataset;
    const sent = field.value;
    await call("PATCH", crop ?? to, { [field.name]: sent }, options);
    markSaved(field, sent);
  }
  const invalid = unsavedFields().find((field) => !field.reportValidity());
  if (invalid) throw new Error("A case needs a reference.");
}

/** Resolves when Rex has stored all that was typed, and fails if it has not. */
function save(options) {
  const attempt = saving.then(async () => {
    if (!unsavedFields().length) {
      if (status?.value.startsWith("Not saved")) tell("Nothing has been changed here.");
      return;
    }
    try {
      await saveFields(options);
    } catch (error) {
      tell("Not saved. Your text is still here: try Save again.");
      throw error;
    }
    tell(unsavedFields().length ? "Not saved yet." : "Saved.");
  });
  saving = attempt.catch(() => {});
  return attempt;
}

on("input", FIELDS, () => tell("Not saved yet."));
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

if (unsavedFields().length) reporting(save)(); // drafts from before a reload
