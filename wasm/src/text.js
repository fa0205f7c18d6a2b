// Intervals and p-values as every language prints them.
import { checkOptionNames, checkSurplus } from "./arguments.js";
import { c, double, int64, reserve, textAt, withMemory } from "./core.js";

const TEXT_BYTES = 1024; // from n4m/uncertainty.h

/** @type {(format: (typeof c)[string], ...values: (number | bigint)[]) => string} */
const formatted = (format, ...values) =>
  withMemory(() => {
    const buffer = reserve(TEXT_BYTES);
    format(...values, buffer, BigInt(TEXT_BYTES));
    return textAt(buffer);
  });

/**
 * Returns a score with its interval. All three end at the second digit of half its width.
 * @example
 * console.log(formatInterval(2.6687, 2.2371, 3.3749)); // 2.67 [2.24, 3.37]
 * @param {number} estimate
 * @param {number} low
 * @param {number} high
 */
export function formatInterval(estimate, low, high) {
  checkSurplus("formatInterval", 3, () => arguments);
  const numbers = [double(estimate, "estimate"), double(low, "low"), double(high, "high")];
  return formatted(c.n4m_stats_format_interval, ...numbers);
}

/**
 * Returns a p-value with two digits, or such as "< 0.0001" where the resamples can show no smaller.
 * @example
 * console.log(formatP(0.01234), formatP(0.001, { nResamples: 999 })); // 0.012 < 0.001
 * @param {number} p
 * @param {{nResamples?: number, nCompared?: number}} [options] `nResamples` is by default 9999, and
 *   0 for a p-value that has no floor. With a baseline, `nCompared` counts the p-values of that
 *   metric and group that are not NaN, since Holm's correction raises the floor; by default 1.
 */
export function formatP(p, options = {}) {
  checkSurplus("formatP", 2, () => arguments);
  checkOptionNames(options, ["nResamples", "nCompared"]);
  const { nResamples = c.glue_default_resamples(), nCompared = 1 } = options;
  const counts = [int64(nResamples, "nResamples"), int64(nCompared, "nCompared")];
  return formatted(c.n4m_stats_format_p, double(p, "p"), ...counts);
}
