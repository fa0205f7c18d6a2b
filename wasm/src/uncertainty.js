// How sure a score is, and whether one prediction is better than another.
import { checkOptionNames, checkSurplus } from "./arguments.js";
import { checkNotEmpty, inputOf, oneColumn, sideBySide } from "./input.js";
import { oneMetric } from "./options.js";
import { RESAMPLING_OPTIONS, noteOn, resample } from "./resampling.js";
import { cellOf } from "./results.js";
import { SCORE_OPTIONS } from "./score.js";
import { withGroups } from "./series.js";

/** @import { Numbers } from "./columns.js" */
/** @import { MetricName } from "./options.js" */
/** @import { Prediction } from "./predictions.js" */
/** @import { ResamplingOptions } from "./resampling.js" */
/** @import { Count, Table } from "./results.js" */
/** @import { ScoreOptions } from "./score.js" */

/**
 * @typedef {object} Interval
 * @property {number} estimate the score of all rows
 * @property {number} low
 * @property {number} high
 * @property {number} standardError
 * @property {number} nUndefined how many resamples had no score
 * @property {string} [note] why the interval is NaN, or may be too narrow
 */

/**
 * @typedef {object} Comparison
 * @property {number} difference a's score minus b's
 * @property {number} low
 * @property {number} high
 * @property {number} pValue
 * @property {number} n
 * @property {number} nOmitted
 * @property {number} [nSeries] with `meanOver`
 * @property {number} [nSeriesOmitted]
 * @property {number} [block] with `time`, how many times were drawn together
 * @property {string} [note] as for an interval
 */

const OPTIONS = [...SCORE_OPTIONS, ...RESAMPLING_OPTIONS];

/**
 * What the first cell says about an estimate, by role.
 * @type {(table: Table, estimate: string) => Record<string, number>}
 */
function about({ fields, size, values }, estimate) {
  const entries = fields.flatMap((field, i) =>
    field.estimate === estimate ? [[field.role, values[i * size]]] : [],
  );
  return Object.fromEntries(entries);
}

/** @type {(table: Table, name: string) => Interval} */
function intervalOf(table, name) {
  const { estimate, low, high, se, undefined: nUndefined, note: code } = about(table, name);
  const note = noteOn(name, code);
  return { estimate, low, high, standardError: se, nUndefined, ...(note && { note }) };
}

/**
 * Says how sure each score is, by scoring rows that are drawn with replacement. Returns an
 * interval for each metric, and the counts of `score`.
 * @example
 * const { mae } = bootstrap([1, 2, 3, 4, 5, 6], [2, 3, 4, 5, 6, 7]);
 * console.log(mae.estimate, mae.low, mae.high); // 1 1 1
 * @param {Numbers | null} yTrue
 * @param {Prediction} yPred
 * @param {ScoreOptions & ResamplingOptions} [options]
 * @returns {Record<MetricName, Interval> & Record<Count | "nUnits", number> & {block?: number}}
 */
export function bootstrap(yTrue, yPred, options = {}) {
  checkSurplus("bootstrap", 3, () => arguments);
  checkOptionNames(options, OPTIONS);
  const input = oneColumn(inputOf(yTrue, yPred, options), "bootstrap");
  checkNotEmpty(input);
  const table = resample(withGroups(input, options), options);
  const cell = cellOf(table, 0);
  const named = (/** @type {string} */ role) =>
    table.fields.filter((field) => field.role === role).map(({ name }) => name);
  return Object.fromEntries([
    ...[...named("count"), ...named("block")].map((name) => [name, cell[name]]),
    ...named("estimate").map((name) => [name, intervalOf(table, name)]),
  ]);
}

/**
 * Tests whether two predictions of the same rows differ in one `metric`, by default rmse, or
 * wis, crps or mean where `score` gives those. Returns a's score minus b's,
 * its interval, and a two-sided p-value.
 * @example
 * const [y, a, b] = [0, 3, 1].map((value) => Array(6).fill(value));
 * const { difference, pValue } = compare(y, a, b);
 * console.log(difference, pValue); // 2 0.03125
 * @param {Numbers | null} yTrue
 * @param {Prediction} predA
 * @param {Prediction} predB
 * @param {Omit<ScoreOptions, "metrics"> & ResamplingOptions & {metric?: string}} [options]
 * @returns {Comparison}
 */
export function compare(yTrue, predA, predB, options = {}) {
  checkSurplus("compare", 4, () => arguments);
  checkOptionNames(options, ["metric", ...OPTIONS.filter((name) => name !== "metrics")]);
  const input = withGroups(sideBySide(yTrue, Object.entries({ predA, predB }), options), options);
  const metrics = oneMetric(options.metric, input);
  const table = resample(input, { ...options, metrics }, { baseline: 1 });
  const [{ estimate: name }] = table.fields.filter(({ role }) => role === "p");
  const { estimate: difference, low, high, note: code, p: pValue } = about(table, name);
  const [cell, note] = [cellOf(table, 0), noteOn(name, code)];
  const { n, nOmitted } = cell;
  const further = ["nSeries", "nSeriesOmitted", "block"].filter((name) => name in cell);
  const counts = { n, nOmitted, ...Object.fromEntries(further.map((name) => [name, cell[name]])) };
  return { difference, low, high, pValue, ...counts, ...(note && { note }) };
}
