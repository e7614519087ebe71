// Requests to Rex, and how their failures reach the reader.

import { isBusy, setBusy } from "./busy.js";

// For how long, in ms, the very same request counts as sent again: without an answer, and after one.
const UNANSWERED_WINDOW = 600_000;
const ANSWERED_WINDOW = 5000;
const LAST_REQUEST = "last request"; // in the tab's storage, so that it outlives a reload

export const headers = { "X-CSRFToken": document.querySelector("meta[name=csrf-token]").content };
const alertBox = document.getElementById("alert");

/** Like fetch, but a failure throws an error whose message is fit to show. */
export async function request(address, options = {}) {
  const response = await fetch(address, options).catch((error) => {
    if (error.name === "AbortError") throw error;
    throw new Error("Rex does not answer. Start it again with “rex serve”, and open the address that it prints.");
  });
  options.onAnswer?.();
  if (response.ok) return response;
  const body = await response.json().catch(() => ({ detail: response.statusText }));
  const fields = Object.entries(body).map(([field, faults]) => `${field}: ${Object.values(faults).flat().join(" ")}`);
  throw new Error(body.detail ?? fields.join(" "));
}

/** Ask something that changes nothing, and give the JSON of the answer. */
export async function ask(method, address, body, options = {}) {
  const sent = { ...headers, ...options.headers };
  if (body && !(body instanceof FormData)) {
    sent["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await request(address, { ...options, method, headers: sent, body });
  return response.status === 204 ? null : response.json();
}

/** The same, for any request. One that changes something is done once, however often it is sent. */
export function call(method, address, body, options = {}) {
  if (method === "GET") return ask(method, address, body, options);
  if (method === "PATCH") {
    sessionStorage.removeItem(LAST_REQUEST);
    return ask(method, address, body, options); // To set a value twice does no harm.
  }
  const signature = signatureOf(method, address, body);
  const last = lastRequest();
  const isRepeat = last?.signature === signature && Date.now() < last.until;
  const key = isRepeat ? last.key : crypto.getRandomValues(new Uint32Array(4)).join("-");
  const rememberFor = (window) => sessionStorage.setItem(LAST_REQUEST, JSON.stringify({ signature, key, until: Date.now() + window }));
  rememberFor(UNANSWERED_WINDOW);
  const onAnswer = () => lastRequest()?.key === key && rememberFor(ANSWERED_WINDOW);
  return ask(method, address, body, { ...options, headers: { "Idempotency-Key": key }, onAnswer });
}

function lastRequest() {
  return JSON.parse(sessionStorage.getItem(LAST_REQUEST));
}

function signatureOf(method, address, body) {
  if (!(body instanceof FormData)) return JSON.stringify([method, address, body]);
  const fields = [...body].map(([name, value]) => [name, value.name ?? value, value.size, value.lastModified]);
  return JSON.stringify([method, address, fields]);
}

/** Go to an address, or load this one again. It never resolves, so that a busy control stays so. */
export function leave(address, { replace = false } = {}) {
  if (!address) location.reload();
  else location[replace ? "replace" : "assign"](address);
  return new Promise(() => {});
}

/** Wrap an action so that its failure is shown, and an earlier one is cleared. */
export function reporting(action) {
  return async (...given) => {
    alertBox.hidden = true;
    try {
      await action(...given);
    } catch (error) {
      if (error.name !== "AbortError") Object.assign(alertBox, { textContent: error.message, hidden: false });
    }
  };
}

/** Wrap an action so that one call runs at a time, and the last one always does. */
export function latest(action) {
  let [running, again] = [false, false];
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await action();
      }
    } finally {
      running = false;
    }
  };
}

/** Call `action(element, event)` for events on or within any element that matches, now or later. */
export function on(type, selector, action) {
  const reported = reporting(action);
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (!element) return;
    if (type === "submit") event.preventDefault();
    reported(element, event);
  });
}

/** Like `on`, for an action that changes something: its control is busy until the action ends. */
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
