// The worker that scores rows.
import { rankModels, scoreModels } from "../../../wasm/src/index.js";
import { serve } from "../job.js";

/**
 * @typedef {{rows: import("./rows.js").Rows, choices: import("../choices.js").Choices}} Request
 */
/**
 * The rows of `scoreModels` by column, which passes between threads many times faster. Those of all
 * rows come first, with the `key` -1; any other key is the code of a group.
 * @typedef {Record<string, any[]>} Scores
 */

/**
 * @param {Pick<Request["rows"], "numbers" | "series">} rows
 * @param {Request["choices"]} choices
 * @param {Int32Array | undefined} keys
 * @param {(share: number) => void} onProgress
 */
function recordsOf({ numbers, series }, choices, keys, onProgress) {
  const column = (/** @type {string} */ name) => numbers.get(name) ?? new Float64Array();
  const number = (/** @type {string} */ text) => (text ? Number(text) : undefined);
  const predictions = new Map(choices.models.map((name) => [name, column(name)]));
  const metrics = choices.scored.map(({ asked }) => asked);
  const cluster = numbers.get(choices.cluster);
  // The scores that come ahead of the intervals leave out the rows without a cluster too.
  const truth = column(choices.truth).map((y, i) => (Number.isNaN(cluster?.[i]) ? NaN : y));
  const options = {
    keys,
    meanOver: series,
    weights: numbers.get(choices.weights),
    reference: numbers.get(choices.reference),
    k: number(choices.k),
    nanPolicy: /** @type {"omit" | "raise"} */ (choices.omit ? "omit" : "raise"),
    ...(choices.level && {
      confidenceLevel: number(choices.level),
      cluster,
      block: number(choices.block),
      seed: number(choices.seed),
      onProgress,
    }),
  };
  const baseline = choices.baseline || undefined;
  return choices.rank
    ? rankModels(truth, predictions, { ...options, metric: metrics[0] })
    : scoreModels(truth, predictions, { ...options, metrics, baseline });
}

/** @type {(request: Request, onProgress: (share: number) => void) => Scores} */
function answer({ rows, choices }, onProgress) {
  const passes = rows.byGroup ? [rows, rows.byGroup] : [rows];
  const records = passes.flatMap((each, pass) =>
    recordsOf(each, choices, pass ? each.groups?.codes : undefined, (share) =>
      onProgress((pass + share) / passes.length),
    ),
  );
  /** @type {Scores} */
  const scores = { key: Array(records.length).fill(-1) };
  for (const [i, record] of records.entries())
    for (const [field, value] of Object.entries(record)) (scores[field] ??= [])[i] = value;
  return scores;
}

serve(answer);
