// Copies results out of WebAssembly memory.
import { c, camelCase, doubles, handedOver, intsAt, textAt } from "./core.js";

/**
 * The metrics that were asked for, the rows that count and the rows left out as missing. With a
 * ratio metric, `nRatio` counts the rows that have a ratio, and with quantiles `nCrossed` those
 * that are out of order. With `meanOver`, `nSeries` and `nSeriesOmitted` count the series.
 * @template [T=number]
 * @typedef {Record<import("./options.js").MetricName | Count, T>} Scores
 */
/** @typedef {`n${"" | "Omitted" | "Ratio" | "Crossed" | "Series" | "SeriesOmitted"}`} Count */

/**
 * A field is a n4m_stats_field_t. It has `size` values, one for each group and column.
 * @typedef {{name: string, role: string, metric: string, estimate: string}} Field
 * @typedef {{fields: Field[], size: number, values: number[]}} Table
 */

/** @param {number} result */
function fieldsOf(result) {
  /** @type {Field[]} */
  const fields = [];
  for (let about; (about = c.n4m_stats_result_about(result, fields.length));) {
    const [name, role, metric, estimate] = Array.from(intsAt(about, 4), textAt);
    const isOwnWord = ["count", "flag", "win_rate"].includes(role);
    fields.push({ name: isOwnWord ? camelCase(name) : name, role, metric, estimate });
  }
  return fields;
}

/**
 * Copies and destroys the result that C has just handed over.
 * @param {Field[]} [known] its fields, which take longer to read than a short input to score
 * @returns {Table}
 */
export function takeTable(known) {
  const result = handedOver();
  const fields = known ?? fieldsOf(result);
  const size = Number(c.n4m_stats_result_size(result));
  const start = c.n4m_stats_result_values(result, c.n4m_stats_result_field(result, 0)) / 8;
  const values = new Array(fields.length * size);
  for (let i = 0; i < values.length; i++) values[i] = doubles[start + i];
  c.n4m_stats_result_destroy(result);
  return { fields, size, values };
}

/** @type {(table: Table, cell: number) => Scores & Record<string, number>} */
export function cellOf({ fields, size, values }, cell) {
  const scores = /** @type {ReturnType<typeof cellOf>} */ ({});
  for (let i = 0; i < fields.length; i++) scores[fields[i].name] = values[i * size + cell];
  return scores;
}

/** @type {(table: Table) => Scores<number[]>} */
export function allCellsOf({ fields, size, values }) {
  const entries = fields.map(({ name }, i) => [name, values.slice(i * size, (i + 1) * size)]);
  return Object.fromEntries(entries);
}
