// From a table and the chosen columns to the rows to score, and an account of all the others.
import { leaveOut, ReadError, REASONS } from "./account.js";
import { Cells } from "./cells.js";
import { conditionOf } from "./conditions.js";
import { FIRST_CELLS } from "./header.js";
import { decimalMarkOf } from "./numbers.js";
import { areFlagsProof, observationTests } from "./observations.js";
import { EITHER_WAY } from "./spelling.js";
import { findTotals } from "./totals.js";

/**
 * @typedef {object} Selection
 * @property {number[]} rows those of the table that are to be scored, faulty ones included
 * @property {Float64Array[]} numbers of `scored` and then `numeric`; NaN if missing or at fault
 * @property {(string | null)[][]} labels of each labelling column; null if missing
 * @property {string} decimal the decimal mark; "" if it is in doubt
 * @property {boolean} isDecimalAssumed whether numbers such as 1.234 were merely taken for decimals
 * @property {import("./account.js").LeftOut[]} leftOut with the table's own
 * @property {import("./cells.js").Fault[]} faults by line; score nothing while there are any
 */

/**
 * @param {import("./table.js").Table} table
 * @param {object} choices
 * @param {number[]} choices.scored the truth, and then the predictions
 * @param {number[]} [choices.numeric] further columns of numbers, such as weights
 * @param {number[]} [choices.labelling] columns of labels
 * @param {number[]} [choices.grouped] those of them that are grouped by; by default all
 * @param {string[]} [choices.where] comparisons that a row must pass, such as "TIME>0"
 * @param {string} [choices.decimal] "." or ","; by default the numbers tell
 * @param {string[]} [choices.missing] further codes for a missing value, such as "<LOQ"
 * @param {"keep" | "drop" | ""} [choices.totals] rows that may be summaries
 * @param {boolean} [choices.allRows] keep totals, dose rows and censored points
 * @returns {Selection}
 * @throws {import("./account.js").ReadError} for a comparison that cannot be parsed
 */
export function select(table, choices) {
  const { scored, numeric = [], labelling = [], where = [], decimal, missing = [] } = choices;
  const conditions = where.map((text) => conditionOf(text, table.names));
  const used = [...numeric, ...conditions.map(({ column }) => column)];
  if (table.mayHaveRowNames && scored.every((j) => table.numeric.includes(j + 1)))
    throw new ReadError(
      "The rows have one cell more than the header, and their last is empty; add a separator to " +
        "the start of the header if their first cell is a row name, and otherwise to its end",
    );
  const { mark, isSettled } = decimal
    ? { mark: decimal, isSettled: true }
    : decimalMarkOf(table, scored, used);
  const cellsWith = (/** @type {string} */ mark) => new Cells(table, mark, isSettled, missing);
  const cells = cellsWith(mark);
  const numbers = [...scored, ...numeric].map((j) => cells.numbers(j));

  const leftOut = structuredClone(table.leftOut);
  let rows = [...table.rows.keys()];
  /** @type {import("./cells.js").Fault[]} in the cells that decide which rows count */
  let faults = [];
  /**
   * A row whose test met a fault in `read` stays, since the fault decides nothing.
   * @type {(reason: string, goes: (row: number) => boolean, read?: Cells) => void}
   */
  function drop(reason, goes, read) {
    const gone = new Set(rows.filter(goes));
    const present = new Set(read?.faults.length ? rows : []);
    const met = read?.faults.splice(0).filter(({ row }) => present.has(row)) ?? [];
    for (const { row } of met) gone.delete(row);
    faults = faults.concat(met);
    for (const row of gone) leaveOut(leftOut, reason, table.lines[row]);
    if (gone.size) rows = rows.filter((row) => !gone.has(row));
  }

  const asks = new Cells(table, mark, isSettled, []); // whatever else leaves their rows out
  if (!choices.allRows) for (const row of table.commented) asks.fault("comment", row, 0);
  if ((choices.totals || (choices.allRows ? "keep" : "")) !== "keep" && !table.isNonmem) {
    const grouped = [...(choices.grouped ?? labelling), ...conditions.map((x) => x.column)];
    // Right of the numbers, a column without a name ends the table.
    const last = table.gaps.find((j) => j > Math.min(...scored)) ?? Infinity;
    const places = [...table.names.keys()].filter(
      (j) => j < FIRST_CELLS && j <= last && !scored.includes(j) && !grouped.includes(j),
    );
    const gone = new Set();
    for (const [i, start] of table.starts.entries()) {
      const end = table.starts[i + 1] ?? table.rows.length;
      if (start === end) continue;
      const columns = scored.map((_, j) => numbers[j].subarray(start, end));
      const { totals, asked, below } = findTotals(
        table.rows.slice(start, end),
        columns,
        scored,
        places,
        grouped,
      );
      for (const row of totals) if (row !== below) gone.add(start + row);
      for (const row of asked)
        if (choices.totals) gone.add(start + row);
        else asks.fault(row === below ? "belowTotal" : "total", start + row, scored[0]);
      for (let row = start + below; choices.totals && row < end; row++) gone.add(row);
    }
    drop(REASONS.total, (row) => gone.has(row));
  }

  function filter() {
    for (const [i, condition] of conditions.entries()) {
      const read = cellsWith(mark);
      const holds = condition.holds(read);
      drop(`for failing ${where[i]}`, (row) => !holds(row), read);
    }
  }
  const isProof = areFlagsProof(table, scored);
  if (!isProof) filter();
  if (!choices.allRows) {
    const [flags, [truth]] = [cellsWith(mark || "."), numbers];
    const tests = observationTests(table.names, scored, (j, isFlag) =>
      flags.numbers(j, () => isFlag && isProof, isFlag),
    );
    const faulty = new Set(cells.faults.filter((x) => x.column === scored[0]).map((x) => x.row));
    const lacks = (/** @type {number} */ row) => Number.isNaN(truth[row]) && !faulty.has(row);
    if (!isProof) {
      const reasonOf = (/** @type {number} */ row) => tests.find(([, holds]) => holds(row))?.[0];
      const flagged = tests.length ? rows.filter(reasonOf) : [];
      const doses = flagged.filter((row) => !reasonOf(row)?.startsWith(REASONS.censored));
      // Programs write 0 for the truth of a dose, so flagged rows that all have it are no samples.
      const other = doses.find((row) => !lacks(row) && truth[row] !== 0);
      const odd =
        other === undefined
          ? doses.find((row) => !lacks(row))
          : doses.some(lacks)
            ? other
            : undefined;
      const doubt = flagged.find((row) => reasonOf(row)?.startsWith(REASONS.censored)) ?? odd;
      if (doubt !== undefined) asks.fault("dose", doubt, scored[0]);
    }
    for (const [reason, holds] of tests)
      drop(reason, (row) => holds(row) && (isProof || lacks(row)), flags);
  }
  if (isProof) filter();

  const labels = labelling.map((j) =>
    rows.map((row) => cells.label(row, j, true)).map((x) => (cells.isMissing(x) ? null : x)),
  );
  const kept = new Set(cells.faults.length ? rows : []);
  faults = faults.concat(
    asks.faults,
    cells.faults.filter(({ row }) => kept.has(row)),
  );
  return {
    rows,
    numbers: numbers.map((column) => Float64Array.from(rows, (row) => column[row])),
    labels,
    decimal: mark,
    isDecimalAssumed:
      !isSettled &&
      table.separator !== "," &&
      !table.isNonmem &&
      table.rows.some((row) => scored.some((j) => EITHER_WAY.test(row[j].trim()))),
    leftOut,
    faults: faults.sort((a, b) => a.row - b.row),
  };
}
