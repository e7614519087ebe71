// What is typed into a field marked data-draft outlives a refresh or a reload, until it is saved.
//
// A draft remembers the stored text that it was typed over. If someone has changed that since, the
// draft is shown beside the field and not put in it, so that it overwrites nothing unseen. A field
// marked data-offered holds only a name that Rex offers, and a draft always replaces that.

let isLeaving = false;

function storageKey(field) {
  return `draft ${location.pathname} ${field.dataset.draft}`;
}

/** Tell whether a field holds something other than its stored text. */
export function isUnsaved(field) {
  return field.value !== field.defaultValue;
}

function storeDraft(field) {
  if (isUnsaved(field)) {
    const draft = { text: field.value, typedOver: field.defaultValue };
    sessionStorage.setItem(storageKey(field), JSON.stringify(draft));
  } else {
    sessionStorage.removeItem(storageKey(field));
  }
}

/** Record that Rex has stored `value` for a field. Anything typed since it was sent stays a draft. */
export function markSaved(field, value = field.value) {
  const typed = field.value;
  field.defaultValue = value;
  if (field.value !== typed) field.value = typed;
  // The next page may have been made before this save arrived, and then needs the draft.
  if (!isLeaving) storeDraft(field);
}

function showBeside(field, text) {
  const notice = document.createElement("p");
  notice.className = "notice";
  notice.textContent = `This has been changed since you typed “${text}” here.`;
  (field.closest("label") ?? field).after(notice);
}

function restoreDrafts() {
  for (const field of document.querySelectorAll("[data-draft]:not([readonly])")) {
    const draft = JSON.parse(sessionStorage.getItem(storageKey(field)));
    if (!draft) continue;
    if (draft.typedOver === field.defaultValue || field.matches("[data-offered]")) {
      if (field.value !== draft.text) field.value = draft.text;
      field.closest("details")?.toggleAttribute("open", true);
    } else if (draft.text.trim() !== field.defaultValue.trim()) {
      showBeside(field, draft.text);
    }
    storeDraft(field);
  }
}

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-draft]")) storeDraft(target);
});
addEventListener("beforeunload", () => {
  isLeaving = true;
});
document.addEventListener("input", () => {
  isLeaving = false; // It was only a download, or the reader chose to stay.
});
document.addEventListener("refreshed", restoreDrafts);
restoreDrafts();
