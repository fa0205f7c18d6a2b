// From a table and a query to the numbers to score, or to what stands in the way.
import { doubtAbout, testsOf } from "../filters.js";
import { select } from "../reader/index.js";
import { withoutMarks, withoutSetAside } from "../workbook/sheets.js";
import { clusterCodes, groupsOf } from "./groups.js";
import { troubleIn } from "./trouble.js";

/** @import { Query } from "../choices.js" */
/** @import { Table } from "../reader/table.js" */
/** @import { Sheet } from "../workbook/unpacking.js" */

/** @typedef {ReturnType<typeof rowsOf>} Rows */

/** The columns of a query by what is read from them. @param {Query} query */
const columnsOf = ({ truth, models, weights, reference, group, meanOver, cluster }) => ({
  scored: [truth, ...models],
  numeric: [weights, reference].filter(Boolean),
  labelling: [group, meanOver, cluster].filter(Boolean),
});

/** @type {(table: Table, names: string[]) => number[]} */
const placesIn = (table, names) => names.filter(Boolean).map((name) => table.names.indexOf(name));

/**
 * All rows, and apart from them those `byGroup`, as the two commands select them: a total in the
 * column of groups is a group, but must not count among all rows.
 * @param {Table} whole
 * @param {Query} query
 * @param {Sheet} [sheet]
 */
export function rowsOf(whole, query, sheet) {
  const [scored, numeric, labelling] = Object.values(columnsOf(query)).map((x) =>
    placesIn(whole, x),
  );
  const table = sheet ? withoutSetAside(sheet, whole, scored, query) : whole;
  const cells = sheet ? withoutMarks(sheet, table, labelling) : table;
  const asked = { ...query, scored, numeric, labelling, where: testsOf(query.filters) };
  const selectBy = (/** @type {string[]} */ ...names) =>
    select(cells, { ...asked, grouped: placesIn(table, names) });

  const pooled = selectBy(query.meanOver);
  const all = described(table, pooled, query, sheet);
  if (!query.group) return { ...all, byGroup: undefined };
  const grouped = selectBy(query.meanOver, query.group);
  const isSame = !grouped.faults.length && String(grouped.rows) === String(pooled.rows);
  const byGroup = isSame ? all : described(table, grouped, query, sheet);
  return { ...all, byGroup, trouble: all.trouble ?? byGroup.trouble };
}

/**
 * @param {Table} table
 * @param {ReturnType<typeof select>} selection
 * @param {Query} query
 * @param {Sheet} [sheet]
 */
function described(table, selection, query, sheet) {
  const { group, meanOver, cluster } = query;
  const { scored, numeric, labelling } = columnsOf(query);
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
    groups: group ? groupsOf(labels(group), true) : undefined,
    /** In the command's order, since that settles which of them a resample draws. */
    series: meanOver ? groupsOf(labels(meanOver), false).codes : undefined,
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
