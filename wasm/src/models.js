// Several named predictions of one truth, side by side.
import { checkOptionNames, checkSurplus } from "./arguments.js";
import { isArray } from "./columns.js";
import { sideBySide } from "./input.js";
import { oneMetric } from "./options.js";
import { RESAMPLING_OPTIONS, noteOn, resample } from "./resampling.js";
import { SCORE_OPTIONS, scoreInput } from "./score.js";
import { withGroups } from "./series.js";

/** @import { Numbers } from "./columns.js" */
/** @import { Input } from "./input.js" */
/** @import { Key, Keys } from "./keys.js" */
/** @import { MetricName } from "./options.js" */
/** @import { Prediction } from "./predictions.js" */
/** @import { ResamplingOptions } from "./resampling.js" */
/** @import { Scores, Table } from "./results.js" */
/** @import { ScoreOptions } from "./score.js" */

/** @typedef {ReadonlyMap<string, Prediction> | Readonly<Record<string, Prediction>>} Models */
/**
 * @template {Key} K
 * @typedef {{keys?: Keys<K>, trainKeys?: Keys<K>}} Grouping
 */
/** @typedef {ScoreOptions & ResamplingOptions & {baseline?: string}} ModelOptions */
/**
 * @typedef {`${MetricName}${"" | "_diff"}`} Estimate
 * @typedef {`${Estimate}${"" | "_low" | "_high" | "_se" | "_undefined"}`} IntervalField
 * @typedef {Scores & {prediction: string, block?: number}
 *   & Record<IntervalField | `${MetricName}_p` | "nUnits", number>
 *   & Partial<Record<`${Estimate}_note`, string>>} ModelRow
 * @typedef {ModelRow & {rank: number, p: number, couldBeBest: boolean, winRate?: number}} RankedRow
 */

const OPTIONS = [...SCORE_OPTIONS, ...RESAMPLING_OPTIONS, "keys", "trainKeys"];

const ASK_FOR_INTERVALS = /** @type {const} */ ([
  "confidenceLevel",
  "baseline",
  "cluster",
  "block",
]);

/** @type {(input: Input, names: string[], options: ModelOptions) => Table} */
function tableOf(input, names, options) {
  if (ASK_FOR_INTERVALS.every((name) => options[name] == null)) return scoreInput(input, options);
  const { baseline } = options;
  if (baseline == null) return resample(input, options);
  if (!names.includes(baseline))
    throw new RangeError(`baseline must be one of ${names.join(", ")}, not ${baseline}`);
  return resample(input, options, { baseline: names.indexOf(baseline) });
}

/**
 * @param {Table} table
 * @param {number} cell
 */
function presented({ fields, size, values }, cell) {
  const entries = fields.map(({ name, role, estimate }, i) => {
    const value = values[i * size + cell];
    return [name, role === "note" ? noteOn(estimate, value) : role === "flag" ? value > 0 : value];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** The rows of each group. @type {(table: Table, names: string[], input: Input) => any[][]} */
function rowsOf(table, names, { groups }) {
  const labels = groups?.keys?.map((key) => ({ key })) ?? [{}];
  return labels.map((label, code) =>
    names.map((prediction, j) => ({
      ...label,
      prediction,
      ...presented(table, code * names.length + j),
    })),
  );
}

/**
 * @param {Numbers | null} yTrue
 * @param {Models} predictions
 * @param {ScoreOptions & Grouping<Key>} options
 */
function modelsOf(yTrue, predictions, options) {
  const named = predictions instanceof Map ? [...predictions] : Object.entries(predictions ?? {});
  if (!named.length || isArray(predictions))
    throw new TypeError("predictions must be an object or a Map with an array for each model");
  const input = sideBySide(
    yTrue,
    named.map(([name, values]) => [JSON.stringify(name), values]),
    options,
  );
  return { input: withGroups(input, options, options.keys), names: named.map(([name]) => name) };
}

/**
 * Scores several models on the same rows: a value that one of them lacks leaves the row out for
 * all. Returns a row for each model, with its name as `prediction`. With `keys`, it returns those
 * rows for each group, sorted by `key`.
 *
 * `confidenceLevel`, `cluster` or `block` adds the intervals of `bootstrap`, as `rmse_low` and
 * `rmse_high`. A `baseline`, the name of a model, also adds those of `compare`: `rmse_diff`,
 * `rmse_diff_low`, `rmse_diff_high`, and `rmse_p` with Holm's correction across the models.
 * @example
 * const rows = scoreModels([1, 2], { old: [3, 4], new: [1, 3] }, { metrics: "mae" });
 * console.log(rows[1].prediction, rows[1].mae); // new 0.5
 * @template {Key} K
 * @param {Numbers | null} yTrue
 * @param {Models} predictions
 * @param {ModelOptions & Grouping<K>} [options]
 * @returns {(ModelRow & {key?: K | null})[]}
 */
export function scoreModels(yTrue, predictions, options = {}) {
  checkSurplus("scoreModels", 3, () => arguments);
  checkOptionNames(options, [...OPTIONS, "baseline"]);
  const { input, names } = modelsOf(yTrue, predictions, options);
  return rowsOf(tableOf(input, names, options), names, input).flat();
}

/**
 * Ranks several models by one `metric`, by default rmse, or wis, crps or mean where `score` gives
 * those. Returns the rows of `scoreModels` with intervals, the best first in each group, and adds:
 * - `rank`: 1 for the best; equal scores share the better rank;
 * - `couldBeBest`: the model confidence set of Hansen, Lunde and Nason (2011), which at the
 *   confidence level holds every model that is truly best; `p` is its p-value;
 * - with `meanOver`, `winRate`: the chance of beating another model on a series.
 * @example
 * const y = Array.from({ length: 30 }, (_, i) => i);
 * const [best, other] = rankModels(y, { a: y.map((x) => 1.5 * x), b: y.map((x) => x + (x % 3)) });
 * console.log(best.prediction, best.couldBeBest, other.couldBeBest); // b true false
 * @template {Key} K
 * @param {Numbers | null} yTrue
 * @param {Models} predictions
 * @param {Omit<ScoreOptions, "metrics"> & ResamplingOptions & {metric?: string} & Grouping<K>} [options]
 * @returns {(RankedRow & {key?: K | null})[]}
 */
export function rankModels(yTrue, predictions, options = {}) {
  checkSurplus("rankModels", 3, () => arguments);
  checkOptionNames(options, ["metric", ...OPTIONS.filter((name) => name !== "metrics")]);
  const { input, names } = modelsOf(yTrue, predictions, options);
  const metrics = oneMetric(options.metric, input);
  const table = resample(input, { ...options, metrics }, { ranks: true });
  const place = (/** @type {RankedRow} */ { rank }) => rank || names.length + 1;
  return rowsOf(table, names, input).flatMap((rows) => rows.sort((a, b) => place(a) - place(b)));
}
