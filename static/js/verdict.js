// The page of a verdict: fade and blink the overlay, and replay two recordings side by side.

import { on } from "./api.js";

const BLINK = 600; // ms

let blinking;

function fade(share) {
  document.getElementById("overlay").style.setProperty("--fade", share);
}

on("input", "#fade", (slider) => fade(slider.value));
on("change", "#blink", (box) => {
  let shown = 0;
  clearInterval(blinking);
  if (box.checked) blinking = setInterval(() => fade((shown = 1 - shown)), BLINK);
  else fade(document.getElementById("fade").value);
});

on("click", "#replay", () => {
  const { rate, ...sides } = JSON.parse(document.getElementById("replay-data").textContent);
  const start = performance.now();
  const draw = () => {
    const count = Math.ceil(((performance.now() - start) * rate) / 1000);
    for (const [side, samples] of Object.entries(sides)) {
      const steps = samples.slice(0, count).map(([x, y, down], at) => `${down && at ? "L" : "M"}${x} ${y}`);
      document.querySelector(`[data-side=${side}]`).setAttribute("d", steps.join(""));
    }
    if (Object.values(sides).some((samples) => count < samples.length)) requestAnimationFrame(draw);
  };
  draw();
});
