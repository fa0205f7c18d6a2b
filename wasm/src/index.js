// Regression scores that are exact, and the same bits on every machine.
export { Accumulator } from "./accumulator.js";
export { N4mError } from "./errors.js";
export * from "./fit.js";
export { rankModels, scoreModels } from "./models.js";
export { listMetrics } from "./options.js";
export { statsRegressionScores } from "./regression-scores.js";
export { calibration, score, scoreGroups, scoreInterval } from "./score.js";
export { formatInterval, formatP } from "./text.js";
export { bootstrap, compare } from "./uncertainty.js";

/** @typedef {import("./columns.js").Numbers} Numbers */
/** @typedef {import("./options.js").MetricName} MetricName */
/** @typedef {import("./options.js").MetricOptions} MetricOptions */
/** @typedef {import("./predictions.js").Bounds} Bounds */
/** @typedef {import("./predictions.js").Ensemble} Ensemble */
/** @typedef {import("./predictions.js").Prediction} Prediction */
/** @typedef {import("./predictions.js").Quantiles} Quantiles */
/** @typedef {import("./resampling.js").ResamplingOptions} ResamplingOptions */
/** @typedef {import("./uncertainty.js").Interval} Interval */
/** @typedef {import("./score.js").ScoreOptions} ScoreOptions */
/**
 * @template [T=number]
 * @typedef {import("./results.js").Scores<T>} Scores
 */
