// Scores of arrays.
import { checkOptionNames, checkSurplus } from "./arguments.js";
import { isTable } from "./columns.js";
import { c, context, double, out } from "./core.js";
import { checkNotEmpty, inputOf, oneColumn } from "./input.js";
import { METRIC_OPTIONS, withConfig } from "./options.js";
import { allCellsOf, cellOf, takeTable } from "./results.js";
import { SERIES_OPTIONS, withGroups } from "./series.js";
import { callWith } from "./transfer.js";

/** @import { Numbers, Values } from "./columns.js" */
/** @import { Input } from "./input.js" */
/** @import { Key, Keys } from "./keys.js" */
/** @import { MetricOptions } from "./options.js" */
/** @import { Prediction } from "./predictions.js" */
/** @import { Scores, Table } from "./results.js" */
/** @import { SeriesOptions } from "./series.js" */

/**
 * @typedef {object} RowOptions
 * @property {Values} [weights] finite and >= 0; a row of weight 0 does not count
 * @property {Values | number} [reference] the predictor that q2 and relative_mae compare with
 * @property {Values} [yTrain] the training series, in the order of time, for mase and rmsse
 */
/**
 * `threads` is accepted as in Python; WebAssembly uses one.
 * @typedef {MetricOptions & RowOptions & SeriesOptions & {threads?: number}} ScoreOptions
 */

export const ROW_OPTIONS = ["weights", "reference", "yTrain"];
export const SCORE_OPTIONS = [...METRIC_OPTIONS, ...ROW_OPTIONS, ...SERIES_OPTIONS, "threads"];

/** @type {(input: Input, options: MetricOptions) => Table} */
export function scoreInput(input, options) {
  checkNotEmpty(input);
  const given = input.arrays.reduce((bits, argument) => 2 * bits + (argument ? 1 : 0), 0);
  const hasOwnFields = input.arrays[1]?.members || input.groups?.series?.means;
  return withConfig(options, (config) => {
    const fields = hasOwnFields ? [] : config.fields;
    const table = callWith(
      input,
      (rows) => c.n4m_stats_score(context, config.handle, rows, out),
      () => takeTable(fields[given]),
    );
    fields[given] = table.fields;
    return table;
  });
}

/**
 * Scores predictions exactly: each metric is its formula on the given numbers, rounded once.
 * Returns the metrics by name, with the counts `n` and `nOmitted`. An undefined score is NaN; input
 * that cannot be scored throws. With a truth of `null`, the predictions are losses of your own.
 * @example
 * console.log(score([1, 3, 5, 7], [2, 2, 6, 6]).r2); // 0.8
 * console.log(score([1, 3], [2, 7], { metrics: "pinball(0.9)" })["pinball(0.9)"] > 0); // true
 * console.log(score([3], { members: [[1, 5]] }).crps); // 1
 * @overload
 * @param {Values | null} yTrue
 * @param {Prediction} yPred
 * @param {ScoreOptions} [options]
 * @returns {Scores}
 */
/**
 * Scores each column of an array of rows, and returns an array for each metric. A truth of one
 * column serves them all, so that many candidates are scored in one call.
 * @example
 * console.log(score([1, 2], [[2, 1, 4], [3, 2, 5]]).mae); // [ 1, 0, 3 ]
 * @overload
 * @param {Values | null} yTrue
 * @param {readonly Numbers[]} yPred
 * @param {ScoreOptions} [options]
 * @returns {Scores<number[]>}
 */
/**
 * @param {Values | null} yTrue
 * @param {Values | Prediction} yPred
 * @param {ScoreOptions} [options]
 * @returns {Scores | Scores<number[]>}
 */
export function score(yTrue, yPred, options = {}) {
  checkSurplus("score", 3, () => arguments);
  checkOptionNames(options, SCORE_OPTIONS);
  const input = inputOf(yTrue, yPred, options);
  checkNotEmpty(input);
  const table = scoreInput(withGroups(input, options), options);
  return input.width > 1 || (isTable(yTrue) && isTable(yPred))
    ? allCellsOf(table)
    : cellOf(table, 0);
}

/**
 * Scores each group of rows. Returns the scores of each with its `key`, sorted by key; a missing
 * key is the group `null`, last. With `yTrain`, `trainKeys` tells each group's series.
 * @example
 * const groups = scoreGroups([1, 2, 3], [2, 5, 4], ["a", "b", "a"]);
 * console.log(groups.map(({ key, mae }) => `${key}: ${mae}`)); // [ 'a: 1', 'b: 3' ]
 * @template {Key} K
 * @param {Numbers | null} yTrue
 * @param {Prediction} yPred
 * @param {Keys<K>} keys one for each row
 * @param {ScoreOptions & {trainKeys?: Keys<K>}} [options]
 * @returns {(Scores & {key: K | null})[]}
 */
export function scoreGroups(yTrue, yPred, keys, options = {}) {
  checkSurplus("scoreGroups", 4, () => arguments);
  checkOptionNames(options, [...SCORE_OPTIONS, "trainKeys"]);
  const input = oneColumn(inputOf(yTrue, yPred, options), "scoreGroups");
  checkNotEmpty(input);
  const grouped = withGroups(input, options, keys ?? []);
  const table = scoreInput(grouped, options);
  return (grouped.groups?.keys ?? []).map((key, code) => ({
    key: /** @type {K | null} */ (key),
    ...cellOf(table, code),
  }));
}

/**
 * Scores prediction intervals that are meant to hold the truth with the probability `level`.
 * Returns their `coverage` (from 0 to 1), their mean `width`, and the `interval_score`: the width
 * plus 2 / (1 - level) times the mean distance by which the truth misses its interval.
 * @example
 * const { coverage, interval_score } = scoreInterval([1, 5], [0, 2], [2, 4], { level: 0.5 });
 * console.log(coverage, interval_score); // 0.5 4
 * @param {Numbers} yTrue
 * @param {Numbers} lower
 * @param {Numbers} upper
 * @param {{level: number, weights?: Numbers, nanPolicy?: "raise" | "omit"}} options
 * @returns {Record<"n" | "nOmitted" | "coverage" | "width" | "interval_score", number>}
 */
export function scoreInterval(yTrue, lower, upper, options) {
  checkSurplus("scoreInterval", 4, () => arguments);
  checkOptionNames(options, ["level", "weights", "nanPolicy"]);
  const input = oneColumn(inputOf(yTrue, { lower, upper }, options), "scoreInterval");
  const level = double(options.level, "level");
  if (!(level > 0 && level < 1))
    throw new RangeError(`level must be a number between 0 and 1, such as 0.9, not ${level}`);
  const metrics = `coverage,width,interval_score(${level})`;
  const table = scoreInput(input, { metrics, nanPolicy: options.nanPolicy });
  const [n, nOmitted, coverage, width, interval_score] = Object.values(cellOf(table, 0));
  return { n, nOmitted, coverage, width, interval_score };
}

/**
 * Returns each `level` of quantiles or an ensemble, and the `share` of the truths at or below it.
 * The two agree for a calibrated forecast. Of m members, the kth smallest has the level k / (m + 1).
 * @example
 * const forecast = { levels: [0.1, 0.9], quantiles: [[0, 3], [0, 1]] };
 * console.log(calibration([1, 2], forecast)[1]); // { level: 0.9, share: 0.5 }
 * @param {Numbers} yTrue
 * @param {import("./predictions.js").Quantiles | import("./predictions.js").Ensemble} forecast
 * @param {{weights?: Numbers, nanPolicy?: "raise" | "omit"}} [options]
 * @returns {{level: number, share: number}[]}
 */
export function calibration(yTrue, forecast, options = {}) {
  checkSurplus("calibration", 3, () => arguments);
  checkOptionNames(options, ["weights", "nanPolicy"]);
  const input = oneColumn(inputOf(yTrue, forecast, options), "calibration");
  checkNotEmpty(input);
  const table = withConfig(options, ({ handle }) =>
    callWith(input, (rows) => c.n4m_stats_calibration(context, handle, rows, out), takeTable),
  );
  return Array.from({ length: table.size }, (_, k) => {
    const { level, share } = cellOf(table, k);
    return { level, share };
  });
}
