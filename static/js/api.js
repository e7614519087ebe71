// Requests to Rex, and how their failures reach the reader.

import { isBusy, setBusy } from "./busy.js";

// For how long an identical request counts as a repeat: while it has no answer, and after one.
const UNANSWERED_WINDOW_MS = 600_000;
const ANSWERED_WINDOW_MS = 5000;
// The last request is kept in the tab's storage, so that it outlives a reload.
const LAST_REQUEST_KEY = "last request";

/** The headers that every request but a GET needs. */
export const csrfHeaders = { "X-CSRFToken": document.querySelector("meta[name=csrf-token]").content };
const alertBox = document.getElementById("alert");

/** Fetch an address. A failure throws an error whose message is fit to show to the reader. */
export async function request(address, options = {}) {
  const response = await fetch(address, options).catch((error) => {
    if (error.name === "AbortError") throw error;
    throw new Error("Rex does not answer. Start it again with “rex serve”, and open the address that it prints.");
  });
  options.onAnswer?.();
  if (response.ok) return response;

  const body = await response.json().catch(() => ({ detail: response.statusText }));
  const fieldErrors = Object.entries(body).map(
    ([field, faults]) => `${field}: ${Object.values(faults).flat().join(" ")}`,
  );
  throw new Error(body.detail ?? fieldErrors.join(" "));
}

/** Send a request that is harmless to repeat, and return the JSON of the answer. */
export async function ask(method, address, body, options = {}) {
  const headers = { ...csrfHeaders, ...options.headers };
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await request(address, { ...options, method, headers, body });
  return response.status === 204 ? null : response.json();
}

/**
 * Send any request, and return the JSON of the answer.
 *
 * A request that changes something carries an idempotency key, so Rex does it once however often it is sent.
 */
export function call(method, address, body, options = {}) {
  if (method === "GET") return ask(method, address, body, options);
  if (method === "PATCH") {
    // Setting a value twice does no harm, so it needs no key.
    sessionStorage.removeItem(LAST_REQUEST_KEY);
    return ask(method, address, body, options);
  }

  const signature = signatureOf(method, address, body);
  const previous = lastRequest();
  const isRepeat = previous?.signature === signature && Date.now() < previous.until;
  const key = isRepeat ? previous.key : crypto.getRandomValues(new Uint32Array(4)).join("-");

  function rememberFor(milliseconds) {
    const until = Date.now() + milliseconds;
    sessionStorage.setItem(LAST_REQUEST_KEY, JSON.stringify({ signature, key, until }));
  }

  function onAnswer() {
    if (lastRequest()?.key === key) rememberFor(ANSWERED_WINDOW_MS);
  }

  rememberFor(UNANSWERED_WINDOW_MS);
  return ask(method, address, body, { ...options, headers: { "Idempotency-Key": key }, onAnswer });
}

function lastRequest() {
  return JSON.parse(sessionStorage.getItem(LAST_REQUEST_KEY));
}

/** Return a text that is equal for identical requests. A file is known by its name, size and date. */
function signatureOf(method, address, body) {
  if (!(body instanceof FormData)) return JSON.stringify([method, address, body]);
  const fields = [...body].map(([name, value]) => [name, value.name ?? value, value.size, value.lastModified]);
  return JSON.stringify([method, address, fields]);
}

/** Go to an address, or reload without one. The promise never resolves, so that a busy control stays busy. */
export function leave(address, { replace = false } = {}) {
  if (!address) location.reload();
  else if (replace) location.replace(address);
  else location.assign(address);
  return new Promise(() => {});
}

/** Wrap an action so that its failure is shown, and an earlier one is cleared. */
export function reporting(action) {
  return async (...parameters) => {
    alertBox.hidden = true;
    try {
      await action(...parameters);
    } catch (error) {
      if (error.name === "AbortError") return;
      alertBox.textContent = error.message;
      alertBox.hidden = false;
    }
  };
}

/** Wrap an action so that it never runs twice at once. Calls during a run are merged into one further run. */
export function coalesced(action) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await action();
      }
    } finally {
      isRunning = false;
    }
  };
}

/** Call `action(element, event)` for events on or within any element that matches, now or later. */
export function on(type, selector, action) {
  const reportingAction = reporting(action);
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (!element) return;
    if (type === "submit") event.preventDefault();
    reportingAction(element, event);
  });
}

/** Attach an action that changes something, as `on` does, and keep its control busy until it ends. */
export function act(type, selector, action) {
  on(type, selector, async (element, event) => {
    if (isBusy(element)) return;
    const controls = [element, event.submitter];
    setBusy(controls, true);
    try {
      await action(element, event);
    } finally {
      setBusy(controls, false);
    }
  });
}

act("click", "[data-delete]", async ({ dataset }) => {
  if (dataset.ask && !confirm(dataset.ask)) return;
  await call("DELETE", dataset.delete);
  await leave(dataset.then, { replace: true });
});
