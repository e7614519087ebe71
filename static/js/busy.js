// One press does one thing: a control is busy while its work is under way, and takes no second press.

const PRESSABLE = "button, a.button, a[data-after-saving]";

/** Tell whether a control or a form is busy. */
export function isBusy(element) {
  return element.getAttribute("aria-busy") === "true";
}

/**
 * Mark elements as busy, or as free again. Missing ones are skipped.
 *
 * They are not `disabled`, which would take the keyboard's focus away, and a button's value from its form.
 */
export function setBusy(elements, busy) {
  for (const element of elements) {
    if (busy) element?.setAttribute("aria-busy", "true");
    else element?.removeAttribute("aria-busy");
  }
}

function cancel(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

// By the second click of a double click, the work may be done and another button be in its place.
addEventListener(
  "click",
  (event) => {
    const control = event.target.closest?.(PRESSABLE);
    const isSecondClick = event.detail > 1 && !control?.matches("[data-repeats]");
    if (control && (isSecondClick || isBusy(control))) cancel(event);
  },
  { capture: true },
);

// A form that the browser sends by itself is busy until the next page comes.
addEventListener(
  "submit",
  (event) => {
    const form = event.target;
    if (isBusy(form)) cancel(event);
    else if (form.getAttribute("method") === "post") setBusy([form, event.submitter], true);
  },
  { capture: true },
);

// That page never comes if the reader stops it, and Back may bring this one again as it was left.
window.navigation?.addEventListener("navigateerror", () => {
  setBusy(document.querySelectorAll("form[method=post], form[method=post] button"), false);
});
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) setBusy(document.querySelectorAll("[aria-busy]"), false);
});
