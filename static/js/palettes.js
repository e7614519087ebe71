// A colour for each degree of orientation. Both palettes close on themselves, as directions do.

import { HALF_TURN } from "./numbers.js";

// Blue, black, orange and pale yellow differ in lightness too, so they hold without red and green.
const COLOUR_BLIND_STOPS = [
  [0, 114, 178],
  [20, 20, 30],
  [213, 94, 0],
  [222, 205, 110],
];

function colourBetweenStops(angle) {
  const stopCount = COLOUR_BLIND_STOPS.length;
  const position = (angle / HALF_TURN) * stopCount;
  const index = Math.floor(position);
  const fraction = position % 1;
  const from = COLOUR_BLIND_STOPS[index];
  const to = COLOUR_BLIND_STOPS[(index + 1) % stopCount];
  const channels = from.map((value, channel) => Math.round(value + (to[channel] - value) * fraction));
  return `rgb(${channels})`;
}

/** Return a CSS colour for each angle, once round the circle of hues. */
export function huePalette() {
  return Array.from({ length: HALF_TURN }, (_, angle) => `hsl(${2 * angle} 100% 42%)`);
}

/** Return a CSS colour for each angle, for readers who cannot tell red from green. */
export function colourBlindPalette() {
  return Array.from({ length: HALF_TURN }, (_, angle) => colourBetweenStops(angle));
}
