// Reduces any number of points to a few thousand marks, so that drawing never holds up the page.
import { axisOver, fitsAxis } from "./axis.js";

const MOST_POINTS = 3000;
const GRID = 72;
const FAR = 100; // times

/**
 * Placed from 0 to 1. It stands for `count` rows, of which `row` is the first. One that `isCut`
 * lies beyond the edge where it is placed.
 * @typedef {{x: number, y: number, row: number, count: number, isCut: boolean}} Mark
 * @typedef {ReturnType<typeof cloudOf>} Cloud
 */

/**
 * How far a log axis may go. One prediction of 1e-150 would squeeze all the truths into a line.
 * @type {(truths: Float64Array, predictions: Float64Array) => [number, number]}
 */
export function reachOf(truths, predictions) {
  const drawn = truths.filter((y, row) => fitsAxis(y, true) && !Number.isNaN(predictions[row]));
  if (!drawn.length) return [0, Infinity];
  return [
    drawn.reduce((a, b) => Math.min(a, b)) / FAR,
    drawn.reduce((a, b) => Math.max(a, b)) * FAR,
  ];
}

/**
 * @param {Float64Array} xs NaN in the rows that were not scored
 * @param {Float64Array} ys
 * @param {boolean} isResidual y is then linear and shows 0; otherwise the axes are alike
 * @param {[number, number]} [reach] of log axes; without it they are linear
 */
export function cloudOf(xs, ys, isResidual, reach) {
  const [isLog, isLogY] = [Boolean(reach), Boolean(reach) && !isResidual];
  const [least, most] = reach ?? [-Infinity, Infinity];
  const within = (/** @type {number} */ value) => Math.min(most, Math.max(least, value));
  const rows = [];
  let [left, right] = [Infinity, -Infinity];
  let [bottom, top] = isResidual ? [0, 0] : [left, right];
  for (let row = 0; row < xs.length; row++) {
    if (!fitsAxis(xs[row], isLog) || !fitsAxis(ys[row], isLogY)) continue;
    rows.push(row);
    left = Math.min(left, xs[row]);
    right = Math.max(right, xs[row]);
    bottom = Math.min(bottom, ys[row]);
    top = Math.max(top, ys[row]);
  }
  const [low, high] = isResidual ? [left, right] : [Math.min(left, bottom), Math.max(right, top)];
  const x = axisOver(rows.length ? [within(low), within(high)] : [low, high], isLog);
  const y = isResidual ? axisOver([bottom, top], false) : x;

  const isDensity = rows.length > MOST_POINTS;
  /** @type {Mark[]} */
  const cells = Array(isDensity ? (GRID + 1) ** 2 : 0);
  for (const row of rows) {
    const places = [x.scale(xs[row]), y.scale(ys[row])];
    const [u, v] = places.map((place) => Math.min(1, Math.max(0, place)));
    const [i, j] = [Math.round(u * GRID), Math.round(v * GRID)];
    const place = isDensity ? i * (GRID + 1) + j : cells.length;
    const mark = (cells[place] ??= {
      x: u,
      y: v,
      row,
      count: 0,
      isCut: u !== places[0] || v !== places[1],
    });
    if (mark.count++ === 1) Object.assign(mark, { x: i / GRID, y: j / GRID });
  }
  const marks = cells.filter(Boolean);
  const isCut = marks.some((mark) => mark.isCut);
  return { x, y, marks, isCut, count: rows.length, isDensity, isResidual };
}
