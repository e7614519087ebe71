// Requests to Rex, and how their failures reach the reader.

export const headers = { "X-CSRFToken": document.querySelector("meta[name=csrf-token]").content };
const alertBox = document.getElementById("alert");

/** Like fetch, but a failure throws an error whose message is fit to show. */
export async function request(address, options = {}) {
  const response = await fetch(address, options).catch((error) => {
    if (error.name === "AbortError") throw error;
    throw new Error("Rex does not answer. Start it again with “rex serve”, and reload this page.");
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({ detail: response.statusText }));
  const fields = Object.entries(body).map(([field, faults]) => `${field}: ${Object.values(faults).flat().join(" ")}`);
  throw new Error(body.detail ?? fields.join(" "));
}

export async function call(method, address, body, signal) {
  const sent = { ...headers };
  if (body && !(body instanceof FormData)) {
    sent["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await request(address, { method, headers: sent, body, signal });
  return response.status === 204 ? null : response.json();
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

on("click", "[data-delete]", async (button) => {
  if (button.dataset.ask && !confirm(button.dataset.ask)) return;
  await call("DELETE", button.dataset.delete);
  if (button.dataset.then) location.replace(button.dataset.then);
  else location.reload();
});
