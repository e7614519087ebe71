// The teacher's pages: start a class or a quiz, open it, and watch it fill.

import { act, call, leave, on } from "./api.js";
import { refresh, sleep } from "./live.js";

const POLL_INTERVAL_MS = 1500;

act("submit", "[data-start]", async (form) => {
  const { id } = await call("POST", form.dataset.start, Object.fromEntries(new FormData(form)));
  await leave(`/teach/${id}/`);
});

act("click", "[data-open]", async ({ dataset }) => {
  await call("PATCH", document.getElementById("door").dataset.to, { open: Boolean(dataset.open) });
  await leave();
});

on("change", "#groups select", ({ form, name }) => {
  if (name === "label") {
    // The chosen groups were values of the former label.
    for (const group of form.querySelectorAll("[name=first], [name=second]")) group.value = "";
  }
  form.submit();
});

while (document.querySelector("[data-follow]")) {
  await sleep(POLL_INTERVAL_MS);
  await refresh("class").catch(() => {}); // The next round tries again.
}
