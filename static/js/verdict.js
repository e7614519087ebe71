// The page of a verdict: fade and blink the overlay, and replay two recordings side by side.

import { on } from "./api.js";

const BLINK_INTERVAL_MS = 600;

let blinkTimer;

/** Fade the overlay from the known signature, at 0, to the questioned one, at 1. */
function setFade(share) {
  document.getElementById("overlay").style.setProperty("--fade", share);
}

/** Return the SVG path of a recording's samples, each of which is [x, y, whether the pen is down]. */
function pathOf(samples) {
  const commands = samples.map(([x, y, isPenDown], index) => {
    const command = isPenDown && index > 0 ? "L" : "M";
    return `${command}${x} ${y}`;
  });
  return commands.join("");
}

on("input", "#fade", (slider) => setFade(slider.value));

on("change", "#blink", (checkbox) => {
  clearInterval(blinkTimer);
  if (!checkbox.checked) {
    setFade(document.getElementById("fade").value);
    return;
  }
  let fade = 0;
  blinkTimer = setInterval(() => {
    fade = 1 - fade;
    setFade(fade);
  }, BLINK_INTERVAL_MS);
});

on("click", "#replay", () => {
  const { rate: samplesPerSecond, ...recordings } = JSON.parse(document.getElementById("replay-data").textContent);
  const startTime = performance.now();

  function drawFrame() {
    const shownCount = Math.ceil(((performance.now() - startTime) * samplesPerSecond) / 1000);
    for (const [side, samples] of Object.entries(recordings)) {
      document.querySelector(`[data-side=${side}]`).setAttribute("d", pathOf(samples.slice(0, shownCount)));
    }
    const isUnfinished = Object.values(recordings).some((samples) => shownCount < samples.length);
    if (isUnfinished) requestAnimationFrame(drawFrame);
  }

  drawFrame();
});
