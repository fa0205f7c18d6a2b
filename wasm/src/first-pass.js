// What the tests and the benchmark need to know of the first pass; see docs/exactness.md.
import { c, call, longsAt, out } from "./core.js";

/** The tests run both ways. */
export const skipFirstPass = () => call(c.n4m_stats_set_exact_only, 1);

/** How many cells the first pass has been given, and how many it left to the exact sums. */
export function firstPassCounts() {
  call(c.n4m_stats_get_first_pass_counts, out, out + 8);
  return Array.from(longsAt(out, 2), Number);
}
