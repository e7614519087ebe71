// Identify and Evaluate: start a run, and answer its suggestions from the keyboard.

import { act, call, leave, on } from "./api.js";
import { go, refresh } from "./live.js";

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
    await go({ page: dataset.page });
  }),
);
on("click", "[data-turn]", ({ dataset }, event) => {
  event.preventDefault();
  return moveOn(() => go({ page: dataset.turn }));
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") event.target.blur?.();
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const control = [...document.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === event.key.toLowerCase());
  if (!control) return;
  event.preventDefault();
  control[control.matches("input") ? "focus" : "click"]();
});
