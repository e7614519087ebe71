// Parts of a page that follow its address and its running jobs, without a reload.

import { act, call, headers, on, reporting } from "./api.js";

const POLL = 300; // ms between two looks at a job
const LONG_WAIT = 30_000; // ms
const MIN_PAUSE = 2000; // ms between two refreshes while documents arrive

/** A file that Rex does not store is kept here, and sent again with each refresh. */
export const held = { body: null };

let latest;
let released; // A link that is replaced between press and release is never clicked.

addEventListener("pointerdown", ({ target }) => {
  if (!target.closest("a, button, summary")) return;
  released = new Promise((resume) => {
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => setTimeout(resume), { once: true });
  });
});

/** Replace each part marked data-live with the server's, and announce it with a `refreshed` event. */
export async function refresh(cause, address = location.href, parts = "[data-live]") {
  latest?.abort();
  latest = new AbortController();
  const response = await fetch(address, { signal: latest.signal, ...(held.body && { method: "POST", headers, body: held.body }) });
  // A filter that is refused comes back as a page that says why.
  if (!response.ok && response.status !== 400) throw new Error(`This page is out of date (${response.statusText}). Reload it.`);
  if (response.redirected && new URL(response.url).searchParams.has("next")) return location.assign(response.url); // to log in
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  await released;
  for (const part of document.querySelectorAll(parts)) {
    const replacement = fresh.getElementById(part.id);
    const inUse = cause === "job" && part.matches("select:focus");
    if (replacement && !inUse && replacement.innerHTML !== part.innerHTML) replaceContent(part, replacement);
  }
  document.dispatchEvent(new CustomEvent("refreshed", { detail: { fresh, cause } }));
}

/** Whoever is typing in it goes on in the new field. `drafts.js` puts their text back. */
function replaceContent(part, replacement) {
  const draft = part.querySelector("[data-draft]:focus")?.dataset.draft;
  part.innerHTML = replacement.innerHTML;
  if (draft) part.querySelector(`[data-draft="${CSS.escape(draft)}"]`)?.focus({ preventScroll: true });
}

/** Change some parameters of the address; null removes one. */
export function go(changes) {
  const parameters = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) parameters[value === null ? "delete" : "set"](name, value ?? undefined);
  history.pushState(null, "", `?${parameters}`);
  return refresh("query");
}

function restore(field, given) {
  if (field.type === "checkbox") field.checked = given.getAll(field.name).includes(field.value);
  else field.value = given.get(field.name) ?? field.options?.[0].value ?? "";
}

function inWords(job) {
  if (job.state === "waiting" && Date.now() - Date.parse(job.created) > LONG_WAIT) return "No worker has taken this yet. Each is busy, or none is running (“rex worker”).";
  if (job.cancelling) return "Cancelling…";
  if (!job.done || job.message.endsWith(".")) return job.message; // A whole sentence is news.
  const count = `${job.done.toLocaleString("en")} of ${job.total.toLocaleString("en")}${job.kind === "import" ? " pages" : ""}`;
  if (job.seconds_left === null) return count;
  const minutes = Math.round(job.seconds_left / 60);
  return `${count}, about ${minutes > 1 ? `${minutes} minutes` : `${Math.ceil(job.seconds_left)} s`} left`;
}

/** Keep the panels of running jobs up to date, until none is left. */
export async function follow() {
  for (let refreshed = 0; document.querySelector("[data-job]"); ) {
    let ended = false;
    let advanced = false;
    let panelsAreCheap = true; // Only an import brings new pictures to load.
    for (const panel of document.querySelectorAll("[data-job]")) {
      const job = await call("GET", `/api/jobs/${panel.dataset.job}/`);
      if (job.done) Object.assign(panel.querySelector("progress"), { max: job.total, value: job.done });
      panel.querySelector(".status").textContent = inWords(job);
      panelsAreCheap &&= job.kind !== "import";
      ended ||= job.finished;
      advanced ||= job.done > Number(panel.dataset.done);
    }
    if (ended || (advanced && (panelsAreCheap || Date.now() > refreshed + MIN_PAUSE))) {
      await refresh("job").catch((error) => {
        if (error.name !== "AbortError") throw error;
      });
      refreshed = Date.now();
    } else {
      await new Promise((resume) => setTimeout(resume, POLL));
    }
  }
}

act("click", "[data-cancel]", (button) => call("POST", `/api/jobs/${button.closest("[data-job]").dataset.job}/cancel/`));
on("click", "a[data-stay]", async (link, event) => {
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  history.pushState(null, "", link.href);
  await refresh("query");
  if (link.dataset.stay === "top") scrollTo(0, 0);
});
addEventListener(
  "popstate",
  reporting(() => {
    const given = new URLSearchParams(location.search);
    if (!held.body || given.has("document")) return location.reload();
    // A reload would lose the file, so the form is put back by hand.
    for (const field of document.querySelectorAll("#query [name], [form=query]")) restore(field, given);
    return refresh("query");
  }),
);
reporting(follow)();
