// A profile as a line.

export const [WIDTH, HEIGHT] = [540, 170];

export function drawCurve(which, shares, top) {
  const points = shares.map((share, angle) => [(WIDTH * angle) / 180, HEIGHT * (1 - Math.min(share / top, 1))]);
  document.querySelector(`#curve .${which}`).setAttribute("points", points.flat().join());
}
