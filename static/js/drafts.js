// What is typed into a field marked data-draft outlives a refresh or a reload, until it is saved.

function keyOf(field) {
  return `draft ${location.pathname} ${field.dataset.draft}`;
}

export function isUnsaved(field) {
  return field.value !== field.defaultValue;
}

function remember(field) {
  if (isUnsaved(field)) sessionStorage.setItem(keyOf(field), field.value);
  else sessionStorage.removeItem(keyOf(field));
}

/** Call when Rex has stored `value`. Anything typed since it was sent stays a draft. */
export function markSaved(field, value = field.value) {
  const typed = field.value;
  field.defaultValue = value;
  if (field.value !== typed) field.value = typed;
  remember(field);
}

export function restoreDrafts() {
  for (const field of document.querySelectorAll("[data-draft]:not([readonly])")) {
    const draft = sessionStorage.getItem(keyOf(field));
    if (draft === null) continue;
    if (field.value !== draft) field.value = draft;
    field.closest("details")?.toggleAttribute("open", true);
    remember(field);
  }
}

document.addEventListener("input", ({ target }) => target.matches("[data-draft]") && remember(target));
document.addEventListener("refreshed", restoreDrafts);
restoreDrafts();
