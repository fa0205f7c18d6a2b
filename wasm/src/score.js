// Scores of arrays: picks the cheapest way to the same bits.
import {
  WINDOW_ROWS,
  checkNotEmpty,
  columnOf,
  forEachWindow,
  isArray,
  isTable,
  lineUp,
  onlyColumn,
  withAllRows,
} from "./columns.js";
import { allocate, c, call, create, intsAt, using } from "./core.js";
import { N4mError } from "./errors.js";
import { METRIC_OPTIONS, checkOptionNames, listMetrics, withConfig } from "./options.js";
import { scoresFrom } from "./results.js";

/** @import { Columns, Numbers } from "./columns.js" */
/** @import { MetricOptions } from "./options.js" */
/** @import { Scores } from "./results.js" */

/**
 * @typedef {object} RowOptions
 * @property {Numbers | readonly Numbers[]} [weights] finite and >= 0; a row of weight 0 does not count
 * @property {Numbers | readonly Numbers[]} [reference] the predictor that q2 compares with
 * @property {number} [threads] accepted as in Python; WebAssembly uses one
 */
/** @typedef {MetricOptions & RowOptions} ScoreOptions */

const SCORE_OPTIONS = [...METRIC_OPTIONS, "weights", "reference", "threads"];
const IN_MEMORY = listMetrics().filter((metric) => !metric.streams);

/** @type {(config: number, columns: Columns) => Scores} */
const scoreAtOnce = (config, columns) =>
  withAllRows(columns, (input) => scoresFrom(c.n4m_stats_score, config, input)[0]);

/**
 * What "all" holds depends on the inputs, so one row of ones is scored to see.
 * @param {number} config
 * @param {Columns} columns
 */
function streams(config, columns) {
  const oneRow = columns.map((column) => column && columnOf([1], column.name));
  const scores = scoreAtOnce(config, /** @type {Columns} */ (oneRow));
  return !IN_MEMORY.some(({ name }) => name in scores);
}

/**
 * @param {Columns} columns
 * @param {MetricOptions} options
 * @returns {Scores}
 */
export function scoreColumn(columns, options) {
  checkNotEmpty(columns);
  return withConfig(options, (config) => {
    if (columns[0].length <= WINDOW_ROWS || !streams(config, columns))
      return scoreAtOnce(config, columns);
    const empty = create(c.n4m_stats_accumulator_create, config);
    return using(empty, c.n4m_stats_accumulator_destroy, (sums) => {
      forEachWindow(columns, (input) => call(c.n4m_stats_accumulator_update, sums, input));
      return scoresFrom(c.n4m_stats_accumulator_result, sums)[0];
    });
  });
}

/**
 * Scores predictions exactly: each metric is its formula on the given numbers, rounded once. An
 * undefined score is NaN; input that cannot be scored throws.
 * @overload
 * @param {Numbers} yTrue
 * @param {Numbers} yPred
 * @param {ScoreOptions} [options]
 * @returns {Scores}
 */
/**
 * Two arrays of rows are scored per column.
 * @overload
 * @param {readonly Numbers[]} yTrue
 * @param {readonly Numbers[]} yPred
 * @param {ScoreOptions} [options]
 * @returns {Scores<number[]>}
 */
/**
 * @param {Numbers | readonly Numbers[]} yTrue
 * @param {Numbers | readonly Numbers[]} yPred
 * @param {ScoreOptions} [options]
 * @returns {Scores | Scores<number[]>}
 */
export function score(yTrue, yPred, options = {}) {
  checkOptionNames(options, SCORE_OPTIONS);
  const all = lineUp(yTrue, yPred, options);
  if (!isTable(yTrue) || !isTable(yPred)) return scoreColumn(all[0], options);
  return sideBySide(all, options);
}

/** @type {(all: Columns[], options: ScoreOptions) => Scores<number[]>} */
function sideBySide(all, options) {
  /** @type {Record<string, number[]>} */
  const fields = {};
  /** @type {N4mError[]} */
  const errors = [];
  all.forEach((columns, j) => {
    try {
      for (const [name, value] of Object.entries(scoreColumn(columns, options)))
        (fields[name] ??= all.map(() => (/^n($|[A-Z])/.test(name) ? 0 : NaN)))[j] = value;
    } catch (error) {
      if (!(error instanceof N4mError)) throw error;
      if (error.row !== undefined) error.message = error.message.replace(";", `, column ${j};`);
      errors.push(error);
    }
  });
  // A column whose weights are all zero has n = 0, as long as another has rows.
  const faults = errors.filter(({ message }) => !fields.n || !message.includes("all zero"));
  if (faults.length) throw faults.sort((a, b) => (a.row ?? 2 ** 53) - (b.row ?? 2 ** 53))[0];
  return /** @type {Scores<number[]>} */ (fields);
}

/** @typedef {string | number | bigint | boolean} Key */

/**
 * Scores each group of rows. Groups are sorted by key; a missing key is the group `null`, last.
 * @template {Key} K
 * @param {Numbers} yTrue
 * @param {Numbers} yPred
 * @param {ArrayLike<K | null | undefined>} keys one for each row
 * @param {ScoreOptions} [options]
 * @returns {(Scores & {key: K | null})[]}
 */
export function scoreGroups(yTrue, yPred, keys, options = {}) {
  checkOptionNames(options, SCORE_OPTIONS);
  const columns = onlyColumn(lineUp(yTrue, yPred, options), "scoreGroups");
  const n = columns[0].length;
  checkNotEmpty(columns);
  if (!isArray(keys) || keys.length !== n)
    throw new RangeError(`keys must be an array with a key for each of the ${n} rows`);

  /** @type {Map<K | null, number>} */
  const codeOf = new Map();
  const groups = using(allocate(4 * n), c.free, (address) => {
    const codes = intsAt(address, n);
    for (let row = 0; row < n; row++) {
      const key = Number.isNaN(keys[row]) ? null : (keys[row] ?? null);
      if (Object(key) === key)
        throw new TypeError(`keys has an object at row ${row}; use its text`);
      let code = codeOf.get(key);
      if (code === undefined) codeOf.set(key, (code = codeOf.size));
      codes[row] = code;
    }
    return withConfig(options, (config) =>
      withAllRows(
        columns,
        (input) => scoresFrom(c.n4m_stats_score, config, input),
        address,
        codeOf.size,
      ),
    );
  });
  return [...codeOf].map(([key, code]) => ({ key, ...groups[code] })).sort(byKey);
}

/** @type {(a: {key: Key | null}, b: {key: Key | null}) => number} */
function byKey({ key: a }, { key: b }) {
  if (a === null || b === null) return a === null ? 1 : -1;
  return (typeof a === typeof b ? a < b : typeof a < typeof b) ? -1 : 1;
}
