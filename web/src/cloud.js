// Reduces any number of points to a few thousand marks, so that drawing never holds up the page.

const MOST_POINTS = 5000;
const MOST_GROUPS = 10;
const GRID = 70;
export const SHADES = 6;

/**
 * A series is a group or, in a density, a shade.
 * @typedef {{label: string, data: {x: number, y: number}[]}} Series
 * @typedef {{series: Series[], count: number, isDensity: boolean}} Cloud
 */

/**
 * @param {Float64Array} xs
 * @param {Float64Array} ys
 * @param {string[]} labels of each point, or none
 * @param {string[]} keys the labels in order
 * @param {[boolean, boolean]} log
 * @returns {Cloud}
 */
export function cloudOf(xs, ys, labels, keys, log) {
  /** @type {(value: number, isLog: boolean) => boolean} */
  const fits = (value, isLog) => Math.abs(value) < 1e300 && (!isLog || value > 0);
  const rows = [];
  for (let i = 0; i < xs.length; i++) if (fits(xs[i], log[0]) && fits(ys[i], log[1])) rows.push(i);
  const isDensity = rows.length > MOST_POINTS;
  if (isDensity) {
    const series = shades(rows, gridOf(xs, rows, log[0]), gridOf(ys, rows, log[1]));
    return { series, count: rows.length, isDensity };
  }
  const coloured = keys.length > 0 && keys.length <= MOST_GROUPS;
  /** @type {Series[]} */
  const series = (coloured ? keys : [""]).map((label) => ({ label, data: [] }));
  for (const i of rows)
    series[coloured ? keys.indexOf(labels[i]) : 0].data.push({ x: xs[i], y: ys[i] });
  return { series, count: rows.length, isDensity };
}

/**
 * @param {Float64Array} values
 * @param {number[]} rows
 * @param {boolean} isLog
 */
function gridOf(values, rows, isLog) {
  const [forth, back] = isLog ? [Math.log, Math.exp] : [Number, Number];
  const low = forth(rows.reduce((least, i) => Math.min(least, values[i]), Infinity));
  const high = forth(rows.reduce((most, i) => Math.max(most, values[i]), -Infinity));
  const step = (high - low) / (GRID - 1);
  return {
    cellOf: (/** @type {number} */ row) => Math.round((forth(values[row]) - low) / step) || 0,
    centreOf: (/** @type {number} */ cell) => back(low + cell * step),
  };
}

/** @type {(rows: number[], x: ReturnType<typeof gridOf>, y: ReturnType<typeof gridOf>) => Series[]} */
function shades(rows, x, y) {
  const counts = new Uint32Array(GRID * GRID);
  for (const row of rows) counts[x.cellOf(row) * GRID + y.cellOf(row)]++;
  const top = Math.log(Math.max(...counts) + 1);
  /** @type {Series[]} */
  const series = Array.from({ length: SHADES }, () => ({ label: "", data: [] }));
  counts.forEach((count, cell) => {
    const point = { x: x.centreOf(Math.floor(cell / GRID)), y: y.centreOf(cell % GRID) };
    if (count) series[Math.floor((SHADES * Math.log(count)) / top)].data.push(point);
  });
  return series;
}
