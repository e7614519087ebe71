// Identify and Evaluate: start a run, and answer its suggestions from the keyboard.

import { call, on } from "./api.js";
import { refresh } from "./live.js";

let answering = false;

async function answer(action, writer) {
  // A key that is held down must not answer for a document that has not been shown yet.
  if (answering) return;
  answering = true;
  try {
    await call("POST", document.getElementById("question").dataset.to, { action, writer });
    await refresh("answer");
    document.getElementById("review").focus({ preventScroll: true });
  } finally {
    answering = false;
  }
}

on("submit", "#start", async (form) => {
  await call("POST", form.dataset.to, Object.fromEntries(new FormData(form)));
  location.replace(location.pathname);
});
on("click", "[data-answer]", ({ dataset }) => answer(dataset.answer, dataset.writer));
on("submit", "#correct", (form) => answer("correct", form.elements.writer.value));

addEventListener("keydown", (event) => {
  if (event.key === "Escape") event.target.blur?.();
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const control = [...document.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === event.key.toLowerCase());
  if (!control) return;
  event.preventDefault();
  control[control.matches("input") ? "focus" : "click"]();
});
