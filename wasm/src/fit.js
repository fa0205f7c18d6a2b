// The metrics of a model fit. Nested arrays are flattened. A failed simulation must still be
// reportable, so NaN and infinity give NaN or infinity, not an error.
import { checkSurplus } from "./arguments.js";
import { constant, isArray, vectorOf } from "./columns.js";
import { c, call, double, doublesAt, int64, longsAt, out, reserve, withMemory } from "./core.js";
import { N4mError } from "./errors.js";
import { lineUp } from "./input.js";
import { withConfig } from "./options.js";
import { cellOf, takeTable } from "./results.js";
import { scoreInput } from "./score.js";
import { SHORT_ROWS, copyOfColumn } from "./transfer.js";

/** @import { Argument, Values } from "./columns.js" */
/** @import { MetricName } from "./options.js" */

/** @type {(values: unknown) => unknown} */
function flat(values) {
  if (!Array.isArray(values) || !values.some(isArray)) return values;
  return Array.from(values).flatMap((item) => (isArray(item) ? flat(Array.from(item)) : [item]));
}

/** @type {(yObserved: Values, yPredicted: Values) => [Argument, Argument]} */
function paired(yObserved, yPredicted) {
  const [y, f] = [vectorOf(flat(yObserved), "yObserved"), vectorOf(flat(yPredicted), "yPredicted")];
  lineUp(y, f); // which checks the lengths
  return [y, f];
}

/**
 * The metric, or undefined if some value is not finite.
 * @param {Argument} y
 * @param {Argument} f
 * @param {MetricName} metric
 * @param {number} [k]
 */
function ifFinite(y, f, metric, k) {
  try {
    return cellOf(scoreInput(lineUp(y, f), { metrics: metric, k }), 0)[metric];
  } catch (error) {
    if (error instanceof N4mError && error.row !== undefined) return undefined;
    throw error;
  }
}

/**
 * n4m_fit_score needs all points in its memory, so it gets only the fits that have failed.
 * @type {(y: Argument, f: Argument, metric: MetricName, k?: number) => number}
 */
const ofFit = (y, f, metric, k) =>
  ifFinite(y, f, metric, k) ??
  withConfig({ metrics: metric, k }, ({ handle }) =>
    withMemory(() => {
      call(c.n4m_fit_score, handle, copyOfColumn(y), copyOfColumn(f), BigInt(y.length), 0, 0n, out);
      return cellOf(takeTable(), 0)[metric];
    }),
  );

/**
 * @param {"sse" | "mse" | "rmse" | "aic" | "bic"} metric
 * @param {number} most how many arguments its function takes
 * @param {() => IArguments} getArguments
 * @param {Values} residuals
 * @param {number} [k]
 */
function ofResiduals(metric, most, getArguments, residuals, k) {
  const options = `{ metrics: "${metric}"${most > 1 ? ", k" : ""} }`;
  const advice = `for a truth and a prediction, use score(yTrue, yPred, ${options})`;
  if (isArray(getArguments()[1]))
    throw new TypeError(`${metric} takes one array, the residuals, but got a second; ${advice}`);
  checkSurplus(metric, most, getArguments);
  const r = vectorOf(flat(residuals), "residuals");
  if (metric === "sse" && !r.length) return 0;
  return ofFit(constant(0, r.name, r.length), r, metric, k);
}

/**
 * Returns the sum of squares; 0 for no residuals.
 * @example
 * console.log(sse([3, -4])); // 25
 * @param {Values} residuals
 */
export function sse(residuals) {
  return ofResiduals("sse", 1, () => arguments, residuals);
}

/**
 * Returns the mean square.
 * @example
 * console.log(mse([3, -4])); // 12.5
 * @param {Values} residuals
 */
export function mse(residuals) {
  return ofResiduals("mse", 1, () => arguments, residuals);
}

/**
 * Returns the root mean square.
 * @example
 * console.log(rmse([1, -7])); // 5
 * @param {Values} residuals
 */
export function rmse(residuals) {
  return ofResiduals("rmse", 1, () => arguments, residuals);
}

/**
 * Returns n ln(MSE) + 2k, for k fitted parameters.
 * @example
 * console.log(aic([1, -1], 3)); // 6
 * @param {Values} residuals
 * @param {number} k
 */
export function aic(residuals, k) {
  return ofResiduals("aic", 2, () => arguments, residuals, k);
}

/**
 * Returns n ln(MSE) + k ln(n), for k fitted parameters.
 * @example
 * console.log(bic([1, -1], 3).toFixed(3)); // 2.079
 * @param {Values} residuals
 * @param {number} k
 */
export function bic(residuals, k) {
  return ofResiduals("bic", 2, () => arguments, residuals, k);
}

/** @type {(...values: Parameters<typeof call>) => number} */
function returned(cFunction, ...values) {
  call(cFunction, ...values, out);
  return doublesAt(out, 1)[0];
}

/**
 * Returns the square root.
 * @example
 * console.log(rmseFromMse(6.25)); // 2.5
 * @param {number} mse
 */
export function rmseFromMse(mse) {
  checkSurplus("rmseFromMse", 1, () => arguments);
  return returned(c.n4m_fit_rmse_from_mse, double(mse, "mse"));
}

/**
 * Returns `aic` of n residuals with this mean square.
 * @example
 * console.log(aicFromMse(1, 20, 3)); // 6
 * @param {number} mse
 * @param {number} n
 * @param {number} k
 */
export function aicFromMse(mse, n, k) {
  checkSurplus("aicFromMse", 3, () => arguments);
  return returned(c.n4m_fit_aic_from_mse, double(mse, "mse"), int64(n, "n"), int64(k, "k"));
}

/**
 * Returns `bic` of n residuals with this mean square.
 * @example
 * console.log(bicFromMse(1, 2, 3).toFixed(3)); // 2.079
 * @param {number} mse
 * @param {number} n
 * @param {number} k
 */
export function bicFromMse(mse, n, k) {
  checkSurplus("bicFromMse", 3, () => arguments);
  return returned(c.n4m_fit_bic_from_mse, double(mse, "mse"), int64(n, "n"), int64(k, "k"));
}

/**
 * Returns 1 - SSE/SST: NaN below two points, and with a warning for data without variance.
 * @example
 * console.log(rSquared([1, 3, 5, 7], [2, 2, 6, 6])); // 0.8
 * @param {Values} yObserved
 * @param {Values} yPredicted
 */
export function rSquared(yObserved, yPredicted) {
  checkSurplus("rSquared", 2, () => arguments);
  const [y, f] = paired(yObserved, yPredicted);
  if (y.length < 2) return NaN;
  const r2 = ofFit(y, f, "r2");
  // Even a perfect fit has no R² without variance.
  if (Number.isNaN(r2) && Number.isNaN(ifFinite(y, y, "r2")))
    console.warn("R² is undefined: all observations are equal, so they have no variance");
  return r2;
}

/**
 * Returns [points with y/fold <= f <= y*fold, points where y and f are positive and finite].
 * @example
 * console.log(foldCounts([1, 1, 0], [2, 3, 1])); // [ 1, 2 ]
 * @param {Values} yObserved
 * @param {Values} yPredicted
 * @returns {[number, number]}
 */
export function foldCounts(yObserved, yPredicted, fold = 2) {
  checkSurplus("foldCounts", 3, () => arguments);
  const [y, f] = paired(yObserved, yPredicted);
  return withMemory(() => {
    const counts = reserve(16);
    longsAt(counts, 2).fill(0n);
    // No points still make one call, which checks the fold.
    for (let start = 0; start < Math.max(y.length, 1); start += SHORT_ROWS)
      withMemory(() => {
        const count = Math.min(SHORT_ROWS, y.length - start);
        const points = [y, f].map((values) => copyOfColumn(values, start, count));
        call(c.n4m_fit_fold_counts, ...points, BigInt(count), double(fold, "fold"), counts);
      });
    const [within, total] = longsAt(counts, 2);
    return [Number(within), Number(total)];
  });
}

/**
 * Returns `foldCounts` as a percentage; NaN if no point has a ratio.
 * @example
 * console.log(withinFold([1, 1, 0], [2, 3, 1])); // 50
 * @param {Values} yObserved
 * @param {Values} yPredicted
 */
export function withinFold(yObserved, yPredicted, fold = 2) {
  checkSurplus("withinFold", 3, () => arguments);
  const counts = foldCounts(yObserved, yPredicted, fold).map(BigInt);
  longsAt(out + 16, 2).set(counts);
  return returned(c.n4m_fit_within_fold, out + 16);
}
