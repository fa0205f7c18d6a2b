// The table of metrics, and what a call asks for.
import { checkSurplus } from "./arguments.js";
import { c, call, copyOfText, create, int64, intsAt, textAt, withMemory } from "./core.js";
import { copyOfDoubles } from "./transfer.js";

/** @typedef {import("../dist/names.js").MetricName} MetricName */

/**
 * @typedef {object} MetricOptions
 * @property {string | readonly string[]} [metrics] names such as "mae" or "pinball(0.9)", or "all"
 *   for all that the inputs allow; by default rmse, mae and r2, or coverage and width for bounds,
 *   wis for quantiles, crps for an ensemble, and mean for losses
 * @property {number} [k] the number of fitted parameters, for r2_adjusted, aic, bic and aicc
 * @property {number} [season] how far back the naive forecast of mase and rmsse looks; by default 1
 * @property {"raise" | "omit"} [nanPolicy] whether a missing value is an error (the default), or
 *   leaves its row out
 */

export const METRIC_OPTIONS = ["metrics", "k", "season", "nanPolicy"];

// From n4m/metrics.h.
const [UNWEIGHTED, IN_MEMORY, BOUNDED_ERROR] = [1, 2, 4];
const NEEDS = { k: 8, reference: 16, upper: 32, training: 64, number: 128 };
const NAN_OMIT = 1;

/**
 * Returns a description of every metric, with d = prediction - truth. `needs` lists what it takes
 * besides those two: "k", "reference", "upper", "training", or a "number" in its brackets.
 * @example
 * console.log(listMetrics().find(({ name }) => name === "mae").formula); // mean of abs(d)
 * console.log(listMetrics().find(({ name }) => name === "q2").needs); // [ 'reference' ]
 */
export function listMetrics() {
  checkSurplus("listMetrics", 0, () => arguments);
  const metrics = [];
  for (let about; (about = c.n4m_stats_metric(metrics.length));) {
    const [name, formula, whenUndefined, better, traits] = intsAt(about, 5);
    metrics.push({
      name: textAt(name),
      formula: textAt(formula),
      undefined: textAt(whenUndefined),
      better: ["lower", "higher", "near 0", "near 1"][better],
      weighted: !(traits & UNWEIGHTED),
      streams: !(traits & IN_MEMORY),
      correctlyRounded: !(traits & BOUNDED_ERROR),
      needs: Object.entries(NEEDS).flatMap(([what, bit]) => (traits & bit ? [what] : [])),
    });
  }
  return metrics;
}

const [WITH_UPPER, WITH_NO_TRUTH] = [4, 32]; // from n4m/metrics.h

/**
 * That which models are compared by. The default is the first that the input would be scored with.
 * @type {(metric: unknown, input: import("./input.js").Input) => string}
 */
export function oneMetric(metric, { arrays: [truth, prediction] }) {
  if (typeof metric === "string" && !/,|^\s*all\s*$/i.test(metric)) return metric;
  if (metric !== undefined)
    throw new TypeError("metric must be one name; scoreModels compares on several");
  let bits = (truth ? 0 : WITH_NO_TRUTH) | (prediction?.upper ? WITH_UPPER : 0);
  for (const { count, levels } of prediction?.members ?? [])
    bits |= withMemory(() => c.n4m_stats_forecast_with(BigInt(count), copyOfDoubles(levels)));
  return textAt(c.n4m_stats_default_metrics(bits)).split(",")[0];
}

/**
 * @typedef {object} Config
 * @property {number} handle of a n4m_stats_config_t, or 0 for the defaults
 * @property {import("./results.js").Field[][]} fields of its scores, for each set of arrays given
 */

/** @type {Config} */
const DEFAULTS = { handle: 0, fields: [] };

/** Making one takes longer than scoring a short input. @type {Map<string, Config>} */
const configs = new Map();
const MAX_CONFIGS = 32;
let nInUse = 0;

/** @type {(names?: string, k?: bigint, season?: bigint, omits?: boolean) => Config} */
function newConfig(names, k, season, omits) {
  const handle = create(c.n4m_stats_config_create);
  try {
    if (names !== undefined)
      withMemory(() => call(c.n4m_stats_config_set_metrics, handle, copyOfText(names)));
    if (k !== undefined) call(c.n4m_stats_config_set_k, handle, k);
    if (season !== undefined) call(c.n4m_stats_config_set_season, handle, season);
    if (omits) call(c.n4m_stats_config_set_nan_policy, handle, NAN_OMIT);
  } catch (error) {
    c.n4m_stats_config_destroy(handle);
    throw error;
  }
  return { handle, fields: [] };
}

/** @param {MetricOptions} options */
function configOf({ metrics, k, season, nanPolicy = "raise" }) {
  if (nanPolicy !== "raise" && nanPolicy !== "omit")
    throw new TypeError(`nanPolicy must be "raise" or "omit", not ${JSON.stringify(nanPolicy)}`);
  if (metrics == null && k == null && season == null && nanPolicy === "raise") return DEFAULTS;
  const names = typeof metrics === "string" || metrics == null ? metrics : [...metrics].join(",");
  const wholeK = k == null ? undefined : int64(k, "k");
  const wholeSeason = season == null ? undefined : int64(season, "season");
  const key = `${k} ${season} ${nanPolicy}${names == null ? "" : ` ${names}`}`;
  let config = configs.get(key);
  if (config) return config;
  if (configs.size >= MAX_CONFIGS && !nInUse) {
    for (const { handle } of configs.values()) c.n4m_stats_config_destroy(handle);
    configs.clear();
  }
  config = newConfig(names ?? undefined, wholeK, wholeSeason, nanPolicy === "omit");
  configs.set(key, config);
  return config;
}

/**
 * The config lasts while it is used, whatever calls the caller's getters make meanwhile.
 * @template T
 * @param {MetricOptions} options
 * @param {(config: Config) => T} use
 */
export function withConfig(options, use) {
  const config = configOf(options);
  nInUse++;
  try {
    return use(config);
  } finally {
    nInUse--;
  }
}
