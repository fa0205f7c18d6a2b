// Predictions that are intervals or distributions.
import { changed, isArray, isTable, toDouble, widthOf } from "./columns.js";

/** @import { Argument, Column, Numbers } from "./columns.js" */

/** A prediction interval for each row. @typedef {{lower: Numbers, upper: Numbers}} Bounds */
/**
 * Each row of `quantiles` is one forecast, with a value for each of the `levels`, such as 0.9.
 * @typedef {{levels: ArrayLike<number>, quantiles: readonly Numbers[]}} Quantiles
 */
/** Each row of `members` is one forecast. @typedef {{members: readonly Numbers[]}} Ensemble */
/** @typedef {Numbers | Bounds | Quantiles | Ensemble} Prediction */

/** @type {(rows: unknown, name: string, levels?: number[]) => Argument} */
function forecastOf(rows, name, levels) {
  if (!Array.isArray(rows) || (rows.length && !isTable(rows)))
    throw new TypeError(`${name} must have an array of rows, one for each forecast`);
  const count = rows.length ? widthOf(rows, name) : (levels?.length ?? 1);
  if (levels && levels.length !== count)
    throw new RangeError(`${name} has ${levels.length} levels, but ${count} quantiles in each row`);
  /** @type {Float64Array | undefined} */
  let numbers;
  /** @type {Column} */
  function column(start, nRows) {
    if (numbers?.length !== nRows * count) numbers = new Float64Array(nRows * count);
    for (let row = start, at = 0; row < start + nRows; row++) {
      const values = /** @type {Numbers[]} */ (rows)[row];
      if (values?.length !== count) throw changed(name);
      for (let k = 0; k < count; k++) numbers[at++] = toDouble(values[k], name, row);
    }
    return numbers;
  }
  return { name, length: rows.length, columns: [column], members: [{ count, levels }] };
}

/** C checks that they lie between 0 and 1, and differ. @type {(levels: unknown) => number[]} */
function levelsOf(levels) {
  const all = isArray(levels) ? Array.from(levels) : [];
  if (all.length && all.every((level) => typeof level === "number")) return all;
  throw new TypeError("levels must be an array of numbers, such as [0.1, 0.5, 0.9]");
}

/**
 * @param {any} given
 * @param {string} name
 * @param {(values: unknown, name: string) => Argument} read takes plain numbers
 * @returns {Argument}
 */
export function predictionOf(given, name, read) {
  if (isArray(given) || typeof given !== "object" || !given) return read(given, name);
  const of = name === "yPred" ? "" : `${name}.`;
  switch (Object.keys(given).sort().join()) {
    case "lower,upper":
      return { ...read(given.lower, `${of}lower`), upper: read(given.upper, `${of}upper`) };
    case "levels,quantiles":
      return forecastOf(given.quantiles, name, levelsOf(given.levels));
    case "members":
      return forecastOf(given.members, name);
  }
  throw new TypeError(
    `${name} must be an array or a typed array of numbers, {lower, upper}, {levels, quantiles} ` +
      "or {members}",
  );
}

/**
 * Several predictions as the columns of one. Beside a forecast, a point is an ensemble of one.
 * @type {(predictions: Argument[]) => Argument}
 */
export function joined(predictions) {
  /** @type {(all: Argument[]) => Argument} */
  const together = (all) => ({
    name: "yPred",
    names: all.map(({ name }) => name),
    length: all[0].length,
    columns: all.flatMap(({ columns }) => columns),
  });
  const whole = together(predictions);
  const uppers = predictions.flatMap(({ upper }) => upper ?? []);
  const other = predictions.find(({ upper }) => !upper);
  if (uppers.length && other)
    throw new TypeError(`${other.name} has no bounds, but others have; score those by themselves`);
  if (uppers.length) whole.upper = together(uppers);
  if (predictions.some(({ members }) => members))
    whole.members = predictions.flatMap(({ members }) => members ?? { count: 1 });
  return whole;
}
