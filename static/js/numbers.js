// Arithmetic that the drawings share. Angles are in degrees, anticlockwise from the baseline.

/** Orientations repeat after this many degrees, and a profile has one share for each. */
export const HALF_TURN = 180;

/** Limit a value to the range from `min` to `max`. */
export function clamp(value, min, max) {
  return Math.min(Math.max(value, min), max);
}

/** Convert degrees to radians. */
export function toRadians(degrees) {
  return (degrees * Math.PI) / HALF_TURN;
}

/** Tell whether an angle lies in a range, which may run over 180° and on from 0°. */
export function isWithin(angle, [from, to]) {
  if (from <= to) return angle >= from && angle <= to;
  return angle >= from || angle <= to;
}
