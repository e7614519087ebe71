// A citation of whatever the page shows now. Its address holds the whole view.

import { on } from "./api.js";

const cite = document.getElementById("cite");

function citation() {
  const day = new Date().toLocaleDateString("en-GB", { dateStyle: "long" });
  const text = `“${document.title.replace(/ · Rex$/, "")}”. ${cite.dataset.edition}. ${location.href} (accessed ${day}).`;
  return (cite.querySelector("p").textContent = text);
}

cite.addEventListener("toggle", citation);
document.addEventListener("refreshed", citation);
on("click", "#cite button", () => navigator.clipboard.writeText(citation()));
