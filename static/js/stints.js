// A proposed change of hand is accepted, which names the stints on both sides of it, or dismissed.

import { act, call, leave } from "./api.js";
import { markSaved } from "./drafts.js";

function changesAddress() {
  return document.getElementById("stints").dataset.to;
}

async function setDismissed(step, dismissed) {
  await call("POST", `${changesAddress()}dismissal/`, { step, dismissed });
  await leave();
}

/** Return a stint as the API takes it: its steps, the typed name, and the writers that the page showed. */
function readStint(section) {
  return {
    steps: section.dataset.steps.split(","),
    writer: section.querySelector("input").value.trim(),
    was: JSON.parse(section.querySelector("script").textContent),
  };
}

act("click", "[data-accept]", async (button) => {
  const change = button.closest(".change");
  const sections = [change.previousElementSibling, change.nextElementSibling];
  const fields = sections.map((section) => section.querySelector("input"));
  const emptyField = fields.find((field) => !field.value.trim());
  if (emptyField) {
    emptyField.focus();
    throw new Error("Give both stints a name.");
  }
  const [before, after] = sections.map(readStint);
  if (before.writer === after.writer) {
    throw new Error(`Both stints are named ${before.writer}. Give one another name, or dismiss the change.`);
  }
  await call("POST", changesAddress(), { stints: [before, after] });
  for (const field of fields) markSaved(field);
  await leave();
});

act("click", "[data-dismiss]", ({ dataset }) => setDismissed(dataset.dismiss, true));
act("click", "[data-restore]", ({ dataset }) => setDismissed(dataset.restore, false));
