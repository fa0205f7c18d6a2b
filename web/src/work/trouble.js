// The cells that stand in the way of scoring, and the ways out.
import { describe, quoted } from "../reader/index.js";
import { answerInWords, counted } from "../words.js";
import { isFormula } from "../workbook/sheets.js";

/** @import { Query, Wishes } from "../choices.js" */
/** @import { Fault } from "../reader/cells.js" */
/** @import { Selection } from "../reader/selection.js" */
/** @import { Table } from "../reader/table.js" */

/** @typedef {{text: string, change: Partial<Wishes>}} Offer */

const LISTED_FAULTS = 6;
const MOST_CODES = 200; // each is an option of the command
const NO_VALUE = "is a formula without a value; recalculate and save the file in a spreadsheet";

/**
 * What the core would refuse. It stops at the first, and the page lists them.
 * @type {(value: number, isWeight: boolean, query: Query) => string}
 */
function problemOf(value, isWeight, { omit }) {
  if (Number.isNaN(value)) return omit ? "" : "is missing";
  if (!Number.isFinite(value)) return "is infinite, or too large for a double";
  return isWeight && value < 0 ? "is a negative weight" : "";
}

/** @type {(table: Table, row: number, column: number, problem: string) => string} */
function inWords({ names, rows, lines }, row, column, problem) {
  const cell = rows[row][column].trim();
  const place = `Line ${lines[row]}, column ${quoted(names[column])}`;
  return `${place}: ${cell ? quoted(cell) : "the value"} ${problem}.`;
}

/** @type {(faults: Fault[], query: Query, gapCount: number) => Offer[]} */
function toLeaveOutGaps(faults, { missing, omit }, gapCount) {
  const codes = [...new Set(faults.map(({ cell }) => cell.trim()))];
  const areCodes = faults.every(({ kind, cell }) => kind === "text" && !isFormula(cell));
  if (!areCodes || codes.length > MOST_CODES || !gapCount || (omit && !codes.length)) return [];
  const change = { omit: true, missing: [...missing, ...codes] };
  return [{ text: `Leave out ${counted(gapCount, "row")}`, change }];
}

/**
 * Flags are read before any filter, so the word must also become a code for a missing value.
 * @type {(table: Table, fault: Fault, query: Query) => Offer}
 */
function toLeaveOutFlag({ names }, fault, { filters, missing }) {
  const [column, value] = [names[fault.column], fault.cell.trim()];
  return {
    text: `Leave out the rows where ${column} is ${quoted(value)}`,
    change: {
      filters: [...filters, { column, operator: "!=", value, isAnswer: true }],
      missing: [...missing, value],
    },
  };
}

/**
 * The first cells at fault, how many there are, and what would settle them.
 * @param {Table} table
 * @param {Selection} selection
 * @param {Map<string, Float64Array>} numbers
 * @param {Query} query
 * @param {number} gapCount the rows that lack a number
 */
export function troubleIn(table, { faults, rows }, numbers, query, gapCount) {
  const listed = faults.slice(0, LISTED_FAULTS);
  const first = listed.map((fault) => {
    const { row, column } = fault;
    const cell = table.rows[row][column];
    const text = isFormula(cell)
      ? inWords(table, row, column, NO_VALUE)
      : describe(table, { ...fault, cell });
    return { row, text };
  });
  const known = new Set(faults.map(({ row, column }) => row * table.names.length + column));
  let count = known.size;
  for (const [name, values] of numbers) {
    const column = table.names.indexOf(name);
    let found = 0;
    rows.forEach((row, i) => {
      const problem = problemOf(values[i], name === query.weights, query);
      if (!problem || known.has(row * table.names.length + column)) return;
      if (++found <= LISTED_FAULTS) first.push({ row, text: inWords(table, row, column, problem) });
    });
    count += found;
  }
  if (!count) return undefined;

  // A question is offered even if it lies below many cells of text.
  const asking = faults.filter(({ kind }) => kind !== "text").slice(0, LISTED_FAULTS);
  const offers = [
    ...toLeaveOutGaps(faults, query, gapCount),
    ...asking.filter(({ kind }) => kind === "flag").map((x) => toLeaveOutFlag(table, x, query)),
    ...asking
      .flatMap(({ answers }) => answers)
      .map((answer) => ({ text: answerInWords(answer), change: answer })),
  ];
  return {
    first: first
      .sort((a, b) => a.row - b.row)
      .slice(0, LISTED_FAULTS)
      .map(({ text }) => text),
    count,
    kinds: [...new Set(faults.map(({ kind }) => kind))],
    offers: [...new Map(offers.map((offer) => [offer.text, offer])).values()],
  };
}
