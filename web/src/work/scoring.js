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

/** @type {(request: Request, onProgress: (share: number) => void) => Scores} */
function answer({ rows, choices }, onProgress) {
  const column = (/** @type {string} */ name) => rows.numbers.get(name) ?? new Float64Array();
  const number = (/** @type {string} */ text) => (text ? Number(text) : undefined);
  const predictions = new Map(choices.models.map((name) => [name, column(name)]));
  const metrics = choices.scored.map(({ asked }) => asked);
  const cluster = rows.numbers.get(choices.cluster);
  // The scores that come ahead of the intervals leave out the rows without a cluster too.
  const truth = column(choices.truth).map((y, i) => (Number.isNaN(cluster?.[i]) ? NaN : y));
  const passes = rows.groups ? [undefined, rows.groups.codes] : [undefined];
  const records = passes.flatMap((keys, pass) => {
    const options = {
      keys,
      meanOver: rows.series,
      weights: rows.numbers.get(choices.weights),
      reference: rows.numbers.get(choices.reference),
      k: number(choices.k),
      nanPolicy: /** @type {"omit" | "raise"} */ (choices.omit ? "omit" : "raise"),
      ...(choices.level && {
        confidenceLevel: number(choices.level),
        cluster,
        block: number(choices.block),
        seed: number(choices.seed),
        onProgress: (/** @type {number} */ share) => onProgress((pass + share) / passes.length),
      }),
    };
    const baseline = choices.baseline || undefined;
    return choices.rank
      ? rankModels(truth, predictions, { ...options, metric: metrics[0] })
      : scoreModels(truth, predictions, { ...options, metrics, baseline });
  });
  /** @type {Scores} */
  const scores = { key: Array(records.length).fill(-1) };
  for (const [i, record] of records.entries())
    for (const [field, value] of Object.entries(record)) (scores[field] ??= [])[i] = value;
  return scores;
}

serve(answer);
