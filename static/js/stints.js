// A proposed change of hand is accepted, which names the stints on both sides of it, or dismissed.

import { act, call, leave } from "./api.js";
import { markSaved } from "./drafts.js";

function address() {
  return document.getElementById("stints").dataset.to;
}

async function setDismissed(step, dismissed) {
  await call("POST", `${address()}dismissal/`, { step, dismissed });
  await leave();
}

act("click", "[data-accept]", async (button) => {
  const change = button.closest(".change");
  const sections = [change.previousElementSibling, change.nextElementSibling];
  const fields = sections.map((section) => section.querySelector("input"));
  const [before, after] = fields.map((field) => field.value.trim());
  if (!before || !after) {
    fields.find((field) => !field.value.trim()).focus();
    throw new Error("Give both stints a name.");
  }
  if (before === after) throw new Error(`Both stints are named ${before}. Give one another name, or dismiss the change.`);
  const stints = sections.map((section, side) => ({ steps: section.dataset.steps.split(","), writer: [before, after][side], was: JSON.parse(section.querySelector("script").textContent) }));
  await call("POST", address(), { stints });
  for (const field of fields) markSaved(field);
  await leave();
});
act("click", "[data-dismiss]", ({ dataset }) => setDismissed(dataset.dismiss, true));
act("click", "[data-restore]", ({ dataset }) => setDismissed(dataset.restore, false));
