// From a table and the choices to the numbers to score, or to the cells that stand in the way.
import { predictionsOf, testsOf } from "../choices.js";
import { describe, quoted, select } from "../reader/index.js";
import { clusterCodes, groupsOf } from "./groups.js";

/** @import { Choices } from "../choices.js" */
/** @import { Selection } from "../reader/selection.js" */
/** @import { Table } from "../reader/table.js" */

/** @typedef {ReturnType<typeof rowsOf>} Rows */

const LISTED_FAULTS = 6;
const MOST_CODES = 200; // each is an option of the command

/**
 * @param {Table} table
 * @param {Choices} choices
 */
export function rowsOf(table, choices) {
  const scored = [choices.truth, ...predictionsOf(choices)];
  const numeric = [choices.weights, choices.reference].filter(Boolean);
  const labelling = [choices.group, choices.cluster].filter(Boolean);
  const places = (/** @type {string[]} */ names) => names.map((name) => table.names.indexOf(name));
  const selection = select(table, {
    ...choices,
    scored: places(scored),
    numeric: places(numeric),
    labelling: places(labelling),
    grouped: places([choices.group].filter(Boolean)),
    where: testsOf(choices),
  });
  const numbers = new Map([...scored, ...numeric].map((name, j) => [name, selection.numbers[j]]));
  if (choices.cluster) numbers.set(choices.cluster, clusterCodes(selection.labels.at(-1) ?? []));
  const lines = Int32Array.from(selection.rows, (row) => table.lines[row]);

  const columns = [...numbers.values()];
  const isMissing = (/** @type {number} */ i) => columns.some((column) => Number.isNaN(column[i]));
  const gaps = lines.filter((_, i) => isMissing(i));
  const weights = numbers.get(choices.weights);
  const weightless = lines.filter((_, i) => weights?.[i] === 0 && !isMissing(i));
  const leftOut = [
    ...selection.leftOut,
    { reason: "for a missing value", lines: choices.omit ? [...gaps] : [] },
    { reason: "for a weight of 0", lines: [...weightless] },
  ];
  return {
    numbers,
    lines,
    groups: choices.group ? groupsOf(selection.labels[0]) : undefined,
    decimal: selection.decimal,
    leftOut: leftOut.filter((each) => each.lines.length),
    trouble: troubleIn(table, selection, numbers, choices),
    gapCount: gaps.length,
  };
}

/**
 * The first cells at fault, how many there are, and the `codes` that would make their text missing.
 * @param {Table} table
 * @param {Selection} selection
 * @param {Map<string, Float64Array>} numbers
 * @param {Choices} choices
 */
function troubleIn(table, { faults, rows }, numbers, choices) {
  const first = faults
    .slice(0, LISTED_FAULTS)
    .map((fault) => ({ row: fault.row, text: describe(table, fault) }));
  const kinds = new Set(faults.map(({ kind }) => kind));
  const known = new Set(faults.map(({ row, column }) => row * table.names.length + column));
  let count = known.size;
  for (const [name, values] of numbers) {
    const column = table.names.indexOf(name);
    let found = 0;
    rows.forEach((row, i) => {
      const problem = problemOf(values[i], name === choices.weights, choices);
      if (!problem || known.has(row * table.names.length + column)) return;
      if (++found > LISTED_FAULTS) return;
      const cell = table.rows[row][column].trim();
      const place = `Line ${table.lines[row]}, column ${quoted(name)}`;
      first.push({ row, text: `${place}: ${cell ? quoted(cell) : "the value"} ${problem}.` });
    });
    count += found;
  }
  if (!count) return undefined;
  const codes = [...new Set(faults.map(({ cell }) => cell.trim()))];
  const canLeaveOut = [...kinds].every((kind) => kind === "text") && codes.length <= MOST_CODES;
  return {
    first: first
      .sort((a, b) => a.row - b.row)
      .slice(0, LISTED_FAULTS)
      .map(({ text }) => text),
    count,
    kinds,
    codes: canLeaveOut ? codes : undefined,
  };
}

/**
 * What the core would refuse. It stops at the first, and the page lists them.
 * @type {(value: number, isWeight: boolean, choices: Choices) => string}
 */
function problemOf(value, isWeight, { omit }) {
  if (Number.isNaN(value)) return omit ? "" : "is missing";
  if (!Number.isFinite(value)) return "is infinite, or too large for a double";
  return isWeight && value < 0 ? "is a negative weight" : "";
}
