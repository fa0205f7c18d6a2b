// The entry point that libn4m has too.
import { checkSurplus } from "./arguments.js";
import { argumentOf } from "./columns.js";
import { c, context, doublesAt, out } from "./core.js";
import { checkNotEmpty, lineUp, oneColumn } from "./input.js";
import { callWith } from "./transfer.js";

/**
 * Returns RMSE, MAE and R² = r2 * 2 ** r2Exponent as libn4m, the C library of nirs4all-methods,
 * does. It keeps that library's statuses and its limits: in each vector, every nonzero |x| lies in
 * [2^-256, 2^256] and within 2^32 of every other. `score` has no such limit.
 * @example
 * console.log(statsRegressionScores([1, 3, 5, 7], [2, 2, 6, 6]).r2); // 0.8
 * @param {import("./columns.js").Numbers} yTrue
 * @param {import("./columns.js").Numbers} yPred
 * @returns {{rmse: number, mae: number, r2: number, r2Exponent: number}}
 */
export function statsRegressionScores(yTrue, yPred) {
  checkSurplus("statsRegressionScores", 2, () => arguments);
  const input = lineUp(argumentOf(yTrue, "yTrue"), argumentOf(yPred, "yPred"));
  oneColumn(input, "statsRegressionScores");
  checkNotEmpty(input);
  const [rmse, mae, r2, r2Exponent] = callWith(
    input,
    (rows) => c.n4m_stats_regression_scores_of(context, rows, out),
    () => [...doublesAt(out, 4)],
  );
  return { rmse, mae, r2, r2Exponent };
}
