// From a table and a query to the numbers to score, or to what stands in the way.
import { doubtAbout, testsOf } from "../filters.js";
import { select } from "../reader/index.js";
import { withoutMarks, withoutSetAside } from "../workbook/sheets.js";
import { clusterCodes, groupsOf } from "./groups.js";
import { troubleIn } from "./trouble.js";

/** @import { Query } from "../choices.js" */
/** @import { Table } from "../reader/table.js" */

/** @typedef {ReturnType<typeof rowsOf>} Rows */

/**
 * @param {Table} whole
 * @param {Query} query
 * @param {import("../workbook/unpacking.js").Sheet} [sheet]
 */
export function rowsOf(whole, query, sheet) {
  const { group, meanOver, cluster } = query;
  const scored = [query.truth, ...query.models];
  const numeric = [query.weights, query.reference].filter(Boolean);
  const labelling = [group, meanOver, cluster].filter(Boolean);
  const places = (/** @type {string[]} */ names) => names.map((name) => whole.names.indexOf(name));
  const table = sheet ? withoutSetAside(sheet, whole, places(scored), query) : whole;
  const selection = select(sheet ? withoutMarks(sheet, table, places(labelling)) : table, {
    ...query,
    scored: places(scored),
    numeric: places(numeric),
    labelling: places(labelling),
    grouped: places([group, meanOver].filter(Boolean)),
    where: testsOf(query.filters),
  });
  const labels = (/** @type {string} */ name) => selection.labels[labelling.indexOf(name)];
  const numbers = new Map([...scored, ...numeric].map((name, j) => [name, selection.numbers[j]]));
  if (cluster) numbers.set(cluster, clusterCodes(labels(cluster)));
  const lines = Int32Array.from(selection.rows, (row) => table.lines[row]);

  const columns = [...numbers.values()];
  const isMissing = (/** @type {number} */ i) => columns.some((column) => Number.isNaN(column[i]));
  const gaps = lines.filter((_, i) => isMissing(i));
  const weights = numbers.get(query.weights);
  const weightless = lines.filter((_, i) => weights?.[i] === 0 && !isMissing(i));
  const leftOut = [
    ...selection.leftOut,
    { reason: "for a missing value", lines: query.omit ? [...gaps] : [] },
    { reason: "for a weight of 0", lines: [...weightless] },
  ];
  const doubts = query.filters.map((filter) => doubtAbout(filter, selection.decimal));
  const doubt = doubts.find(Boolean);
  return {
    numbers,
    lines,
    groups: group ? groupsOf(labels(group)) : undefined,
    series: meanOver ? groupsOf(labels(meanOver)).codes : undefined,
    decimal: selection.decimal,
    isDecimalAssumed: selection.isDecimalAssumed,
    leftOut: leftOut.filter((each) => each.lines.length),
    /** Of the rows that are read, those that the sheet hides. */
    hiddenCount: sheet ? lines.filter((line) => sheet.hiddenLines.has(line)).length : 0,
    unusedCodes: query.missing.filter((code) => !hasCode(table, code)),
    /** About the first filter that cannot be applied. */
    doubt: doubt && { ...doubt, filter: doubts.indexOf(doubt) },
    trouble: troubleIn(table, selection, numbers, query, gaps.length),
  };
}

/** @type {(table: Table, code: string) => boolean} */
function hasCode({ rows }, code) {
  const valueOf = (/** @type {string} */ text) => Number(text.trim().replace(",", ".") || NaN);
  const value = valueOf(code);
  return rows.some((row) => row.some((cell) => cell.trim() === code || valueOf(cell) === value));
}
