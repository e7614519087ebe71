// Parts of a page that follow its address and its running jobs, without a reload.
//
// htmx (4.0.2, 37 kB minified) would replace the fetch and the swap in `refresh`, and little else:
// - It does not hold a swap back while a link or a button is pressed, and such a click would be lost.
// - On Back it reloads, or sends a GET. Neither keeps the file that the page of similar hands holds.
// - It swaps HTML, whereas jobs are polled as JSON from the API, without rendering the page each time.
// Its trigger conditions, `hx-on` and `js:` values could add those, but they run through `new Function`.
// Our content security policy forbids that, and has no nonce for the hx-csp extension to use in its place.
// So the rules below would remain, as handlers of htmx's events.

import { act, call, csrfHeaders, on, reporting } from "./api.js";

const POLL_INTERVAL_MS = 300;
const LONG_WAIT_MS = 30_000; // After this, the reader is told that no worker has taken a job.
const MIN_IMPORT_REFRESH_MS = 2000; // between two refreshes, since an import brings new pictures to load

/** A file that Rex does not store is kept here as form data, and sent again with each refresh. */
export const heldUpload = { body: null };

let currentRefresh; // its AbortController
let pointerReleased; // A link that is replaced between press and release is never clicked, so refreshes await this.

addEventListener("pointerdown", ({ target }) => {
  if (!target.closest("a, button, summary")) return;
  pointerReleased = new Promise((resolve) => {
    for (const type of ["pointerup", "pointercancel"]) {
      // The timeout lets the click happen first.
      addEventListener(type, () => setTimeout(resolve), { once: true });
    }
  });
});

/** Resolve after some milliseconds. */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Fetch the page again, and replace each part that matches `selector` with the server's.
 *
 * A `refreshed` event follows, with the `cause` and the `freshPage`. A later refresh aborts an earlier one.
 */
export async function refresh(cause, address = location.href, selector = "[data-live]") {
  currentRefresh?.abort();
  currentRefresh = new AbortController();
  const upload = heldUpload.body ? { method: "POST", headers: csrfHeaders, body: heldUpload.body } : {};
  const response = await fetch(address, { signal: currentRefresh.signal, ...upload });
  // A filter that is refused comes back as a page that says why.
  if (!response.ok && response.status !== 400) {
    throw new Error(`This page is out of date (${response.statusText}). Reload it.`);
  }
  const isLoginPage = response.redirected && new URL(response.url).searchParams.has("next");
  if (isLoginPage) return location.assign(response.url);

  const freshPage = new DOMParser().parseFromString(await response.text(), "text/html");
  await pointerReleased;
  for (const part of document.querySelectorAll(selector)) {
    const replacement = freshPage.getElementById(part.id);
    const isInUse = cause === "job" && part.matches("select:focus");
    if (replacement && !isInUse && replacement.innerHTML !== part.innerHTML) replaceContent(part, replacement);
  }
  document.dispatchEvent(new CustomEvent("refreshed", { detail: { freshPage, cause } }));
}

/** Replace a part's content. Whoever is typing in it goes on in the new field, and drafts.js puts their text back. */
function replaceContent(part, replacement) {
  const draftName = part.querySelector("[data-draft]:focus")?.dataset.draft;
  part.innerHTML = replacement.innerHTML;
  if (draftName) part.querySelector(`[data-draft="${CSS.escape(draftName)}"]`)?.focus({ preventScroll: true });
}

/** Change some parameters of the address, and refresh. The value null removes a parameter. */
export function changeQuery(changes) {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) query.delete(name);
    else query.set(name, value);
  }
  history.pushState(null, "", `?${query}`);
  return refresh("query");
}

function describeProgress(job) {
  if (job.state === "waiting" && Date.now() - Date.parse(job.created) > LONG_WAIT_MS) {
    return "No worker has taken this yet. Each is busy, or none is running (“rex worker”).";
  }
  if (job.cancelling) return "Cancelling…";
  // A message that is a whole sentence is news, and is shown in place of the count.
  if (!job.done || job.message.endsWith(".")) return job.message;

  const unit = job.kind === "import" ? " pages" : "";
  const count = `${job.done.toLocaleString("en")} of ${job.total.toLocaleString("en")}${unit}`;
  if (job.seconds_left === null) return count;
  const minutes = Math.round(job.seconds_left / 60);
  const timeLeft = minutes > 1 ? `${minutes} minutes` : `${Math.ceil(job.seconds_left)} s`;
  return `${count}, about ${timeLeft} left`;
}

function showProgress(panel, job) {
  if (job.done) {
    const bar = panel.querySelector("progress");
    bar.max = job.total;
    bar.value = job.done;
  }
  panel.querySelector(".status").textContent = describeProgress(job);
}

/** Keep the panels of running jobs up to date, and refresh the page as they advance, until none is left. */
export async function followJobs() {
  let lastRefreshTime = 0;
  while (document.querySelector("[data-job]")) {
    let hasEnded = false;
    let hasAdvanced = false;
    let isImporting = false;
    for (const panel of document.querySelectorAll("[data-job]")) {
      const job = await call("GET", `/api/jobs/${panel.dataset.job}/`);
      showProgress(panel, job);
      hasEnded ||= job.finished;
      hasAdvanced ||= job.done > Number(panel.dataset.done);
      isImporting ||= job.kind === "import";
    }

    const isTooSoon = isImporting && Date.now() <= lastRefreshTime + MIN_IMPORT_REFRESH_MS;
    if (hasEnded || (hasAdvanced && !isTooSoon)) {
      await refresh("job").catch((error) => {
        if (error.name !== "AbortError") throw error;
      });
      lastRefreshTime = Date.now();
    } else {
      await sleep(POLL_INTERVAL_MS);
    }
  }
}

function restoreField(field, query) {
  if (field.type === "checkbox") field.checked = query.getAll(field.name).includes(field.value);
  else field.value = query.get(field.name) ?? field.options?.[0].value ?? "";
}

/** Show the page of the address that Back or Forward has brought. */
function restorePage() {
  const query = new URLSearchParams(location.search);
  if (!heldUpload.body || query.has("document")) return location.reload();
  // A reload would lose the file, so the form is put back field by field.
  for (const field of document.querySelectorAll("#query [name], [form=query]")) restoreField(field, query);
  return refresh("query");
}

act("click", "[data-cancel]", (button) => {
  const jobId = button.closest("[data-job]").dataset.job;
  return call("POST", `/api/jobs/${jobId}/cancel/`);
});

on("click", "a[data-stay]", async (link, event) => {
  if (event.ctrlKey || event.metaKey) return; // The reader wants a new tab.
  event.preventDefault();
  history.pushState(null, "", link.href);
  await refresh("query");
  if (link.dataset.stay === "top") scrollTo(0, 0);
});

addEventListener("popstate", reporting(restorePage));
reporting(followJobs)();
