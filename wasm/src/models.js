// Several named predictions of one truth, side by side.
import { checkOptionNames, checkSurplus } from "./arguments.js";
import { isArray, sideBySide, vectorOf } from "./columns.js";
import { groupsOf } from "./keys.js";
import { RESAMPLING_OPTIONS, noteOn, resample } from "./resampling.js";
import { SCORE_OPTIONS, scoreInput } from "./score.js";

/** @import { Input, Numbers } from "./columns.js" */
/** @import { Key, Keys } from "./keys.js" */
/** @import { MetricName } from "./options.js" */
/** @import { ResamplingOptions } from "./resampling.js" */
/** @import { Scores, Table } from "./results.js" */
/** @import { ScoreOptions } from "./score.js" */

/** @typedef {ScoreOptions & ResamplingOptions & {baseline?: string}} ModelOptions */
/**
 * @typedef {`${MetricName}${"" | "_diff"}`} Estimate
 * @typedef {`${Estimate}${"" | "_low" | "_high" | "_se" | "_undefined"}`} IntervalField
 * @typedef {Scores & {prediction: string}
 *   & Record<IntervalField | `${MetricName}_p` | "nUnits", number>
 *   & Partial<Record<`${Estimate}_note`, string>>} ModelRow
 */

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
  return resample(input, options, names.indexOf(baseline));
}

/**
 * @param {Table} table
 * @param {number} cell
 */
function withNotesInWords({ fields, size, values }, cell) {
  const entries = fields.map(({ name, role, estimate }, i) => {
    const value = values[i * size + cell];
    return [name, role === "note" ? noteOn(estimate, value) : value];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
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
 * @param {Numbers} yTrue
 * @param {ReadonlyMap<string, Numbers> | Readonly<Record<string, Numbers>>} predictions
 * @param {ModelOptions & {keys?: Keys<K>, trainKeys?: Keys<K>}} [options]
 * @returns {(ModelRow & {key?: K | null})[]}
 */
export function scoreModels(yTrue, predictions, options = {}) {
  checkSurplus("scoreModels", 3, () => arguments);
  checkOptionNames(options, [
    ...SCORE_OPTIONS,
    ...RESAMPLING_OPTIONS,
    "baseline",
    "keys",
    "trainKeys",
  ]);
  const named = predictions instanceof Map ? [...predictions] : Object.entries(predictions ?? {});
  if (!named.length || isArray(predictions))
    throw new TypeError("predictions must be an object or a Map with an array for each model");
  const vectors = named.map(([name, values]) => vectorOf(values, JSON.stringify(name)));
  const input = sideBySide(yTrue, vectors, options);
  const groups = options.keys ? groupsOf(input, options.keys, options.trainKeys) : undefined;

  const names = named.map(([name]) => name);
  const table = tableOf({ ...input, groups }, names, options);
  /** @param {number} code of a group */
  const rowsOf = (code) =>
    names.map((prediction, j) => ({
      prediction,
      ...withNotesInWords(table, code * names.length + j),
    }));
  if (!groups) return rowsOf(0);
  return groups.sorted.flatMap(([key, code]) => rowsOf(code).map((row) => ({ key, ...row })));
}
