// Parts of a page that follow its address and its running jobs, without a reload.

import { call, on, reporting } from "./api.js";

const POLL = 500; // ms between two looks at a job
const LEAST_PAUSE = 2000; // ms between two refreshes while documents arrive

let latest;
let released; // A link that is replaced between press and release is never clicked.

addEventListener("pointerdown", ({ target }) => {
  if (!target.closest("a, button, summary")) return;
  released = new Promise((resume) => {
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => setTimeout(resume), { once: true });
  });
});

/** Replace each part marked data-live with the server's, and announce it with a `refreshed` event. */
export async function refresh(cause) {
  latest?.abort();
  latest = new AbortController();
  const response = await fetch(location.href, { signal: latest.signal });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  await released;
  for (const part of document.querySelectorAll("[data-live]")) {
    const replacement = fresh.getElementById(part.id);
    const inUse = cause === "job" && part.matches("select:focus");
    if (replacement && !inUse && replacement.innerHTML !== part.innerHTML) part.innerHTML = replacement.innerHTML;
  }
  document.dispatchEvent(new CustomEvent("refreshed", { detail: { fresh, cause } }));
}

function inWords(job) {
  if (job.cancelling) return "Cancelling…";
  if (!job.done) return job.message;
  const count = `${job.done.toLocaleString("en")} of ${job.total.toLocaleString("en")} pages`;
  if (job.seconds_left === null) return count;
  const minutes = Math.round(job.seconds_left / 60);
  return `${count}, about ${minutes > 1 ? `${minutes} minutes` : `${Math.ceil(job.seconds_left)} s`} left`;
}

async function follow() {
  for (let refreshed = 0; document.querySelector("[data-job]"); ) {
    let ended = false;
    let advanced = false;
    for (const panel of document.querySelectorAll("[data-job]")) {
      const job = await call("GET", `/api/jobs/${panel.dataset.job}/`);
      if (job.done) Object.assign(panel.querySelector("progress"), { max: job.total, value: job.done });
      panel.querySelector(".status").textContent = inWords(job);
      ended ||= job.finished;
      advanced ||= job.done > Number(panel.dataset.done);
    }
    if (ended || (advanced && Date.now() > refreshed + LEAST_PAUSE)) {
      await refresh("job").catch((error) => {
        if (error.name !== "AbortError") throw error;
      });
      refreshed = Date.now();
    } else {
      await new Promise((resume) => setTimeout(resume, POLL));
    }
  }
}

on("click", "[data-cancel]", (button) => call("POST", `/api/jobs/${button.closest("[data-job]").dataset.job}/cancel/`));
reporting(follow)();
