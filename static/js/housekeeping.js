// The start page and the Manage page.

import { act, call, leave, on } from "./api.js";
import "./live.js";
import "./upload.js";

function textElement(tag, text) {
  const element = document.createElement(tag);
  element.textContent = text;
  return element;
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
  let summary = `Labels changed on ${changed} document${changed === 1 ? "" : "s"}.`;
  if (unmatched.length) summary += " These rows were not used:";
  const list = document.createElement("ul");
  for (const complaint of unmatched) list.append(textElement("li", complaint));
  report.append(textElement("p", summary), list);
});
