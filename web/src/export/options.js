// The choices in the command's words. Both the command and the exported tables state them all.
import { testsOf } from "../filters.js";

/** @import { Choices } from "../choices.js" */
/** @import { Outline } from "../work/outline.js" */

/** @type {Record<string, string>} */
const SPELT = { "\t": "tab", " ": "space" };

/**
 * The options that are set, other than the predictions, the metrics and the groups.
 * @param {Choices} choices
 * @param {(name: string) => string} column how a column is called
 * @param {Outline} outline
 * @returns {[name: string, value: string[] | string | number | true][]}
 */
export function optionsOf(choices, column, { hasHeader }) {
  const { header, separator, encoding } = choices;
  const number = (/** @type {string} */ text) => text && Number(text);
  const options = {
    weights: column(choices.weights),
    reference: column(choices.reference),
    "mean-over": column(choices.meanOver),
    where: testsOf(choices.filters.map((filter) => ({ ...filter, column: column(filter.column) }))),
    k: number(choices.k),
    ci: number(choices.level),
    baseline: column(choices.baseline),
    rank: Boolean(choices.rank),
    cluster: column(choices.cluster),
    block: number(choices.block),
    seed: number(choices.seed),
    missing: choices.missing,
    "omit-missing": choices.omit,
    totals: choices.totals,
    "all-rows": choices.allRows,
    sheet: choices.sheet,
    "visible-rows": choices.visibleRows,
    "no-header": !hasHeader,
    "header-line": typeof header === "number" && header,
    separator: SPELT[separator] ?? separator,
    decimal: choices.decimal,
    encoding: encoding !== "utf-8" && encoding,
  };
  return Object.entries(options).flatMap(([name, value]) =>
    value === false || String(value) === "" ? [] : [[name, value]],
  );
}
