// Requests to Rex, and how their failures reach the reader.

import { isBusy, setBusy } from "./busy.js";

const REPEAT_WINDOW = 600_000; // ms within which a request that got no answer counts as sent again
const UNANSWERED = "unanswered request"; // in the tab's storage, so that it outlives a reload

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
  const key = idempotencyKey(method, address, body);
  const onAnswer = () => unanswered()?.key === key && sessionStorage.removeItem(UNANSWERED);
  return ask(method, address, body, { ...options, headers: { "Idempotency-Key": key }, onAnswer });
}

function unanswered() {
  return JSON.parse(sessionStorage.getItem(UNANSWERED));
}

/** A new key, unless the last request was this very one and its answer never came. */
function idempotencyKey(method, address, body) {
  const content = body instanceof FormData ? [...body].map(([name, value]) => [name, value.name ?? value, value.size]) : body;
  const signature = JSON.stringify([method, address, content]);
  const last = unanswered();
  if (last?.signature === signature && Date.now() < last.sent + REPEAT_WINDOW) return last.key;
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  sessionStorage.setItem(UNANSWERED, JSON.stringify({ signature, key, sent: Date.now() }));
  return key;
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
