// A colour for each degree of orientation. Both palettes close on themselves, as directions do.

// Blue, black, orange and pale yellow differ in lightness too, so they hold without red and green.
const SAFE = [[0, 114, 178], [20, 20, 30], [213, 94, 0], [222, 205, 110]];

function safe(angle) {
  const place = (angle / 180) * SAFE.length;
  const [from, to] = [0, 1].map((next) => SAFE[(Math.floor(place) + next) % SAFE.length]);
  return `rgb(${from.map((value, channel) => Math.round(value + (to[channel] - value) * (place % 1)))})`;
}

export function palette(name) {
  return Array.from({ length: 180 }, (_, angle) => (name === "safe" ? safe(angle) : `hsl(${2 * angle} 100% 42%)`));
}

/** Whether an angle lies in a range, which may run over 180° and on from 0°. */
export function within(angle, [from, to]) {
  return from <= to ? angle >= from && angle <= to : angle >= from || angle <= to;
}
