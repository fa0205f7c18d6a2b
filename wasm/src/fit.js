// The metrics of a model fit. Nested arrays are flattened. A failed simulation must still be
// reportable, so NaN and infinity give NaN or infinity, not an error.
import { checkLengths, columnOf, forEachWindow, isArray } from "./columns.js";
import { c, call, doublesAt, int64, longsAt, out } from "./core.js";
import { N4mError } from "./errors.js";
import { scoreColumn } from "./score.js";

/** @import { Column, Numbers } from "./columns.js" */
/** @typedef {Numbers | readonly Numbers[]} Values */

/** @type {(values: unknown) => unknown} */
function flat(values) {
  if (!Array.isArray(values) || !values.some(isArray)) return values;
  return Array.from(values).flatMap((item) => (isArray(item) ? flat(Array.from(item)) : [item]));
}

/** @type {(yObserved: Values, yPredicted: Values) => [Column, Column]} */
function paired(yObserved, yPredicted) {
  const y = columnOf(flat(yObserved), "yObserved");
  const f = columnOf(flat(yPredicted), "yPredicted");
  checkLengths([y, f]);
  return [y, f];
}

/**
 * @param {Column} column
 * @param {(value: number) => boolean} test
 */
function some(column, test) {
  let found = false;
  forEachWindow([column, column], (_, count, [address]) => {
    found ||= doublesAt(address, count).some(test);
  });
  return found;
}

/**
 * The metric, or undefined if some value is not finite.
 * @param {Column} y
 * @param {Column} f
 * @param {import("./options.js").MetricName} metric
 * @param {number} [k]
 */
function ifFinite(y, f, metric, k) {
  try {
    return scoreColumn([y, f], { metrics: metric, k })[metric];
  } catch (error) {
    if (error instanceof N4mError && error.row !== undefined) return undefined;
    throw error;
  }
}

/**
 * @param {"sse" | "mse" | "rmse" | "aic" | "bic"} metric
 * @param {Values} residuals
 * @param {number} [k]
 */
function ofResiduals(metric, residuals, k) {
  const r = columnOf(flat(residuals), "residuals");
  if (metric === "sse" && !r.length) return 0;
  /** @type {Column} */
  const zeros = { ...r, copy: (target) => target.fill(0) };
  return ifFinite(zeros, r, metric, k) ?? (some(r, Number.isNaN) ? NaN : Infinity);
}

/** The sum of squares; 0 for no residuals. @type {(residuals: Values) => number} */
export const sse = (residuals) => ofResiduals("sse", residuals);

/** The mean square. @type {(residuals: Values) => number} */
export const mse = (residuals) => ofResiduals("mse", residuals);

/** The root mean square. @type {(residuals: Values) => number} */
export const rmse = (residuals) => ofResiduals("rmse", residuals);

/** n ln(MSE) + 2k, for k fitted parameters. @type {(residuals: Values, k: number) => number} */
export const aic = (residuals, k) => ofResiduals("aic", residuals, k);

/** n ln(MSE) + k ln(n). @type {(residuals: Values, k: number) => number} */
export const bic = (residuals, k) => ofResiduals("bic", residuals, k);

/** @type {(value: unknown, name: string) => number} */
function double(value, name) {
  if (typeof value !== "number") throw new TypeError(`${name} must be a number`);
  return value;
}

/** @type {(...values: Parameters<typeof call>) => number} */
function returned(cFunction, ...values) {
  call(cFunction, ...values, out);
  return doublesAt(out, 1)[0];
}

/** The square root. @type {(mse: number) => number} */
export const rmseFromMse = (mse) => returned(c.n4m_fit_rmse_from_mse, double(mse, "mse"));

/** `aic` of n residuals with this mean square. @type {(mse: number, n: number, k: number) => number} */
export const aicFromMse = (mse, n, k) =>
  returned(c.n4m_fit_aic_from_mse, double(mse, "mse"), int64(n, "n"), int64(k, "k"));

/** `bic` of n residuals with this mean square. @type {(mse: number, n: number, k: number) => number} */
export const bicFromMse = (mse, n, k) =>
  returned(c.n4m_fit_bic_from_mse, double(mse, "mse"), int64(n, "n"), int64(k, "k"));

/**
 * 1 - SSE/SST. NaN below two points, and with a warning for data without variance.
 * @param {Values} yObserved
 * @param {Values} yPredicted
 */
export function rSquared(yObserved, yPredicted) {
  const [y, f] = paired(yObserved, yPredicted);
  if (y.length < 2) return NaN;
  const r2 = ifFinite(y, f, "r2");
  if (r2 !== undefined && !Number.isNaN(r2)) return r2;
  const ofPerfectFit = ifFinite(y, y, "r2"); // 1, if y is finite and has a variance
  if (Number.isNaN(ofPerfectFit))
    console.warn("R² is undefined: all observations are equal, so they have no variance");
  return ofPerfectFit === 1 && !some(f, Number.isNaN) ? -Infinity : NaN;
}

/**
 * [Points with y/fold <= f <= y*fold, points where y and f are positive and finite].
 * @param {Values} yObserved
 * @param {Values} yPredicted
 * @returns {[number, number]}
 */
export function foldCounts(yObserved, yPredicted, fold = 2) {
  const columns = paired(yObserved, yPredicted);
  longsAt(out, 2).fill(0n);
  call(c.n4m_fit_fold_counts, 0, 0, 0n, double(fold, "fold"), out); // checks it even without points
  forEachWindow(columns, (_, count, [y, f]) =>
    call(c.n4m_fit_fold_counts, y, f, BigInt(count), fold, out),
  );
  const [within, total] = longsAt(out, 2);
  return [Number(within), Number(total)];
}

/**
 * `foldCounts` as a percentage; NaN if no point has a ratio.
 * @param {Values} yObserved
 * @param {Values} yPredicted
 */
export function withinFold(yObserved, yPredicted, fold = 2) {
  const counts = out + 16;
  longsAt(counts, 2).set(foldCounts(yObserved, yPredicted, fold).map(BigInt));
  return returned(c.n4m_fit_within_fold, counts);
}
