// The entry point that libn4m has too.
import { checkNotEmpty, forEachWindow, lineUp, onlyColumn } from "./columns.js";
import { c, call, doublesAt, out } from "./core.js";

/**
 * RMSE, MAE and R² = r2 * 2 ** r2Exponent, with the statuses and the declared domain of libn4m: in
 * each vector, every nonzero |x| lies in [2^-256, 2^256] and within 2^32 of every other. `score`
 * has no such limit.
 * @param {import("./columns.js").Numbers} yTrue
 * @param {import("./columns.js").Numbers} yPred
 * @returns {{rmse: number, mae: number, r2: number, r2Exponent: number}}
 */
export function statsRegressionScores(yTrue, yPred) {
  const columns = onlyColumn(lineUp(yTrue, yPred, {}), "statsRegressionScores");
  checkNotEmpty(columns);
  forEachWindow(columns, (input) => call(c.glue_add_pairs, input));
  call(c.glue_finish_pairs, out);
  const [rmse, mae, r2, r2Exponent] = doublesAt(out, 4);
  return { rmse, mae, r2, r2Exponent };
}
