// What the page needs to know of a table before any column is chosen.
import { isNumber } from "../reader/index.js";
import { isFormula } from "../workbook/sheets.js";
import { plainLabel } from "./groups.js";

const FIRST_ROWS = 6;
const SAMPLED_ROWS = 200;
const MOST_VALUES = 12;

const isGarbled = (/** @type {string} */ text) => text.includes("\ufffd") || text.includes("\0");

/** @typedef {ReturnType<typeof outlineOf>} Outline */

/**
 * @param {import("../reader/table.js").Table} table
 * @param {string} text
 * @param {import("../workbook/unpacking.js").Sheet} [sheet]
 */
export function outlineOf({ names, rows, lines, separator, hasHeader, leftOut }, text, sheet) {
  const isNumeric = (/** @type {string} */ cell) => isNumber(cell) || (sheet && isFormula(cell));
  const step = Math.ceil(rows.length / SAMPLED_ROWS);
  const sample = rows.filter((_, i) => i % step === 0);
  const suggestions = names.map((name, j) => {
    const values = new Set(sample.map((row) => plainLabel(row[j].trim())));
    return /** @type {const} */ ([name, values.size > MOST_VALUES ? [] : [...values].sort()]);
  });
  return {
    names: [...new Set(names)],
    // Predictions may start far down, as those of a test set do.
    numeric: [...new Set(names.filter((_, j) => rows.some((row) => isNumeric(row[j].trim()))))],
    /** The values of columns that have few, for a filter. */
    suggestions: new Map(suggestions),
    first: { names, rows: rows.slice(0, FIRST_ROWS), lines: lines.slice(0, FIRST_ROWS) },
    count: rows.length,
    isGarbled: isGarbled(text),
    hasGarbledName: names.some(isGarbled),
    separator,
    hasHeader,
    leftOut,
    sheet: sheet && { name: sheet.name, isHidden: sheet.isHidden },
  };
}
