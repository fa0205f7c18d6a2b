// The one call behind every interval and comparison.
import { callbacks } from "./callbacks.js";
import { c, context, double, int64, out, reserve, textAt, withMemory } from "./core.js";
import { clustersOf } from "./keys.js";
import { withConfig } from "./options.js";
import { takeTable } from "./results.js";
import { timesOf } from "./times.js";
import { callWith, copyOfCodes, copyOfDoubles } from "./transfer.js";

/** @import { Input } from "./input.js" */
/** @import { Keys } from "./keys.js" */
/** @import { MetricOptions } from "./options.js" */

/**
 * @typedef {object} ResamplingOptions
 * @property {number} [confidenceLevel] by default 0.95
 * @property {Keys} [cluster] a label for each row; rows with one label, such as
 *   those of a subject, are drawn together
 * @property {import("./times.js").Times} [time] the time of each row. Runs of consecutive times are
 *   then drawn, and the order of the rows does not matter.
 * @property {number} [block] how many consecutive times, or else rows, are drawn together. With
 *   `time` it is chosen from the data unless it is given, and the result has it.
 * @property {number} [nResamples] by default 9999
 * @property {number | bigint} [seed] by default 0; one seed gives the same bits in every language
 * @property {(share: number) => void} [onProgress] is told the share of the work that is done, and
 *   may throw to stop it
 */

export const RESAMPLING_OPTIONS = [
  "confidenceLevel",
  "cluster",
  "time",
  "block",
  "nResamples",
  "seed",
  "onProgress",
];

/** @param {unknown} seed */
function uint64(seed) {
  const whole = typeof seed === "bigint" ? seed : int64(seed, "seed");
  if (BigInt.asUintN(64, whole) !== whole)
    throw new RangeError(`seed must be from 0 to 2^64 - 1, not ${whole}`);
  return whole;
}

/**
 * Reserves a n4m_stats_resampling_t.
 * @type {(options: ResamplingOptions, length: number, baseline?: number) => number}
 */
function describe(options, length, baseline) {
  const { confidenceLevel: level, cluster, time, block, nResamples, seed, onProgress } = options;
  // To C a block of 0 means none.
  if (block != null && int64(block, "block") < 1)
    throw new RangeError(`block must be at least 1, not ${block}`);
  const described = reserve(c.glue_resampling_size());
  const clusters = cluster == null ? 0 : copyOfCodes(clustersOf(cluster, length));
  const times = time == null ? 0 : copyOfDoubles(timesOf(time, "time", length).values);
  const progress = callbacks.push((share) => onProgress?.(share)) - 1;
  c.glue_resampling(described, clusters, times, progress);
  if (level !== undefined) c.glue_level(described, double(level, "confidenceLevel"));
  if (nResamples !== undefined) c.glue_resamples(described, int64(nResamples, "nResamples"));
  if (seed !== undefined) c.glue_seed(described, uint64(seed));
  if (block != null) c.glue_block(described, BigInt(block));
  if (baseline !== undefined) c.glue_baseline(described, baseline);
  return described;
}

/**
 * The table of n4m_stats_bootstrap, or of n4m_stats_rank.
 * @param {Input} input
 * @param {MetricOptions & ResamplingOptions} options
 * @param {{baseline?: number, ranks?: boolean}} [comparing] the baseline is a column
 */
export function resample(input, options, { baseline, ranks } = {}) {
  const run = ranks ? c.n4m_stats_rank : c.n4m_stats_bootstrap;
  return withMemory(() => {
    const resampling = describe(options, input.length, baseline);
    return withConfig(options, ({ handle }) =>
      callWith(
        { ...input, isResampled: true },
        (rows) => run(context, handle, rows, resampling, out),
        takeTable,
      ),
    );
  });
}

/**
 * What the user should know about an interval, if anything.
 * @type {(name: string, note: number) => string | undefined}
 */
export const noteOn = (name, note) =>
  note ? `the interval of ${name} ${textAt(c.n4m_stats_note_text(note))}` : undefined;
