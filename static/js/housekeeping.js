// The start page and the Manage page.

import { act, call, leave, on } from "./api.js";
import "./live.js";
import "./upload.js";

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

act("submit", "#rename", async (form) => {
  await call("PATCH", form.dataset.to, Object.fromEntries(new FormData(form)));
  await leave();
});

on("change", "#table", async (input) => {
  const body = new FormData();
  body.set("labels", input.files[0]);
  input.value = "";
  const report = document.getElementById("labelled");
  report.replaceChildren();
  const { changed, unmatched } = await call("POST", input.dataset.to, body);
  const list = element("ul", "");
  for (const complaint of unmatched) list.append(element("li", complaint));
  const summary = `Labels changed on ${changed} document${changed === 1 ? "" : "s"}.`;
  report.append(element("p", unmatched.length ? `${summary} These rows were not used:` : summary), list);
});
