// A citation of whatever the page shows now. Its address holds the whole view.

import { on } from "./api.js";

const panel = document.getElementById("cite");

/** Write the citation into its panel, and return it. */
function showCitation() {
  const title = document.title.replace(/ · Rex$/, "");
  const today = new Date().toLocaleDateString("en-GB", { dateStyle: "long" });
  const citation = `“${title}”. ${panel.dataset.edition}. ${location.href} (accessed ${today}).`;
  panel.querySelector("p").textContent = citation;
  return citation;
}

panel.addEventListener("toggle", showCitation);
document.addEventListener("refreshed", showCitation);
on("click", "#cite button", () => navigator.clipboard.writeText(showCitation()));
