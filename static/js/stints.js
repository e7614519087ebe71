// Accepting a change of hand names the stints on both sides of it.

import { call, on } from "./api.js";

on("click", "[data-accept]", async (button) => {
  const { previousElementSibling: before, nextElementSibling: after } = button.closest(".change");
  const stints = [before, after].map((own) => ({ steps: own.dataset.steps.split(","), writer: own.querySelector("input").value.trim() }));
  if (!stints.every(({ writer }) => writer)) throw new Error("Give both stints a name.");
  await call("POST", document.getElementById("stints").dataset.to, { stints });
  location.reload();
});
