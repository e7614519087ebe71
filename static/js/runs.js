// Identify and Evaluate: start a run, and answer its suggestions from the keyboard.

import { act, call, leave, on } from "./api.js";
import { changeQuery, refresh } from "./live.js";

let isMovingOn = false;

/** Do something that brings another document. Until that is shown, no key or click answers. */
async function moveOn(action) {
  if (isMovingOn) return;
  isMovingOn = true;
  try {
    await action();
    document.getElementById("review").focus({ preventScroll: true });
  } finally {
    isMovingOn = false;
  }
}

function answer(action, writer) {
  return moveOn(async () => {
    await call("POST", document.getElementById("question").dataset.to, { action, writer });
    await refresh("answer");
  });
}

act("submit", "#start", async (form) => {
  await call("POST", form.dataset.to, Object.fromEntries(new FormData(form)));
  await leave(location.pathname, { replace: true });
});

act("click", "[data-answer]", ({ dataset }) => answer(dataset.answer, dataset.writer));
act("submit", "#correct", (form) => answer("correct", form.elements.writer.value));

act("click", "[data-take-back]", ({ dataset }) =>
  moveOn(async () => {
    await call("DELETE", dataset.takeBack);
    await changeQuery({ page: dataset.page });
  }),
);

on("click", "[data-turn]", ({ dataset }, event) => {
  event.preventDefault();
  return moveOn(() => changeQuery({ page: dataset.turn }));
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") event.target.blur?.();
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (event.repeat || hasModifier || event.target.matches("input, select")) return;

  const shortcuts = [...document.querySelectorAll("[data-key]")];
  const control = shortcuts.find(({ dataset }) => dataset.key === event.key.toLowerCase());
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) control.focus();
  else control.click();
});
