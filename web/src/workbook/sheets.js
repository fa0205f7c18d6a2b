// The table on a sheet. Its lines follow the rules of text, with those of the command's sheets.py.
import { quoted, ReadError, readTable, REASONS, textOf } from "../reader/index.js";

/** @import { Query } from "../choices.js" */
/** @import { Table } from "../reader/table.js" */
/** @import { Sheet } from "./unpacking.js" */

const SEARCHED_BYTES = 200_000;

/** One without a value stands in its cell as text. @param {string} cell */
export const isFormula = (cell) => cell.startsWith("=");

/**
 * No mark is usual for numbers that are stored as text.
 * @type {(text: string, header?: boolean | number) => Table}
 */
export const tableOn = (text, header) => ({
  ...readTable(text, { separator: "\t", header }),
  usualMark: "",
});

/** @param {Sheet} sheet */
function hasTable({ text }) {
  const start = textOf(text.slice(0, SEARCHED_BYTES));
  const rows = start.split("\n").map((line) => line.split("\t"));
  return rows.some((row) => row.filter((cell) => /^=|^-?[\d.,]+(e.\d+)?$/.test(cell)).length > 1);
}

/**
 * The one that is named, or else the only one with two columns of numbers.
 * @type {(sheets: Sheet[], name: string) => Sheet}
 */
export function sheetAmong(sheets, name) {
  const fitting = sheets.filter((sheet) => (name ? sheet.name === name : hasTable(sheet)));
  if (fitting.length === 1) return fitting[0];
  if (!fitting.length) throw new ReadError("No sheet has two columns of numbers");
  const answers = fitting.map(({ name }) => ({ sheet: name }));
  const names = fitting.map((x) => `${quoted(x.name)}${x.isHidden ? " (hidden)" : ""}`);
  throw Object.assign(new Error(`The sheets ${names.join(", ")} all have a table; choose one.`), {
    answers,
  });
}

/**
 * Without the rows whose formulas sum up all their `scored` cells, nor hidden ones if so chosen.
 * @type {(sheet: Sheet, table: Table, scored: number[], query: Query) => Table}
 */
export function withoutSetAside(sheet, table, scored, { totals, allRows, visibleRows }) {
  const keepsTotals = totals === "keep" || (allRows && !totals);
  const summaries = table.lines.filter((line, i) => {
    const formulas = keepsTotals ? undefined : sheet.totals.get(line);
    const filled = formulas ? scored.filter((j) => table.rows[i][j]) : [];
    return filled.length && filled.every((j) => formulas?.includes(j));
  });
  const gone = new Set(summaries);
  const hidden = table.lines.filter((x) => visibleRows && sheet.hiddenLines.has(x) && !gone.has(x));
  for (const line of hidden) gone.add(line);
  if (!gone.size) return table;

  const lines = textOf(sheet.text).split("\n");
  const text = lines.map((line, i) => (gone.has(i + 1) ? "" : line)).join("\n");
  const rest = tableOn(text, table.headerLine || false);
  const leftOut = [
    { reason: REASONS.total, lines: summaries },
    { reason: "that the sheet hides", lines: hidden },
  ];
  return { ...rest, leftOut: [...rest.leftOut, ...leftOut] };
}

/**
 * A stored number has no decimal mark, so it must neither settle nor follow that of numbers in
 * text. 1.125 becomes 1125e-3, except in the columns of `labels`.
 * @type {(sheet: Sheet, table: Table, labels: number[]) => Table}
 */
export function withoutMarks({ texts }, table, labels) {
  /** @type {(cell: string, column: number) => string} */
  function respelt(cell, column) {
    const parts = /^(-?\d+)\.(\d+)(?:e(.\d+))?$/.exec(cell);
    if (!parts || texts.has(cell) || labels.includes(column)) return cell;
    const [, whole, fraction, exponent = 0] = parts;
    return `${whole}${fraction}e${Number(exponent) - fraction.length}`;
  }
  return { ...table, rows: table.rows.map((row) => row.map(respelt)) };
}
