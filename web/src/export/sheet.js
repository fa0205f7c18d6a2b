// The table of scores for a spreadsheet: numbers with all their digits, and labels as text.
import Papa from "papaparse";
import writeExcelFile from "write-excel-file/universal";
import { isNumber } from "../reader/index.js";
import { inFull } from "../words.js";
import { optionsOf } from "./options.js";

/** @import { Result } from "../session.js" */

/** @typedef {string | number} Cell */

/** @type {(value: Cell | string[] | boolean | undefined | null, joint?: string) => Cell} */
function cellOf(value, joint) {
  if (typeof value === "boolean") return value ? "True" : "False";
  return Array.isArray(value) ? value.join(joint) : (value ?? "");
}

/**
 * The command's columns, after those that say what was scored, and how.
 * @param {Result} result
 * @returns {Cell[][]}
 */
function cellsOf({ source, outline, choices, rows, scores }) {
  const { truth, group } = choices;
  const options = optionsOf(choices, (name) => name, outline)
    .filter(([name]) => name !== "rank") // the ranks have that column
    .map(([name, value]) => [
      name === "ci" ? "confidence_level" : name.replaceAll("-", "_"),
      cellOf(value, name === "where" ? " and " : "; "),
    ]);
  const about = [["file", source.name], ["truth", truth], ...options];
  const { key: keys, ...fields } = scores;
  const labels = keys.map((key) => (key < 0 ? "All rows" : rows.byGroup?.groups?.labels[key]));
  const columns = [
    ...about.map(([name, value]) => ({ name, values: keys.map(() => value) })),
    ...(group ? [{ name: group, values: labels }] : []),
    ...Object.entries(fields).map(([field, values]) => ({
      name: field.replace(/[A-Z]/g, "_$&").toLowerCase(),
      values,
    })),
  ];
  return [
    columns.map(({ name }) => name),
    ...keys.map((_, i) => columns.map(({ values }) => cellOf(values[i]))),
  ];
}

/**
 * As in the command, a label that a spreadsheet would run as a formula gets a leading apostrophe.
 * @type {(cell: Cell, decimal: string) => string}
 */
function textOf(cell, decimal) {
  if (typeof cell === "number") return inFull(cell).replace(".", decimal);
  return /^\s*[=+\-@]/.test(cell) && !isNumber(cell) ? `'${cell}` : cell;
}

/** @type {(cells: Cell[][], delimiter: string, decimal: string) => string} */
function delimited(cells, delimiter, decimal) {
  const texts = cells.map((row) => row.map((cell) => textOf(cell, decimal)));
  // A spreadsheet that splits at another separator would start a cell within a label.
  const quotes = cells.some((row) => row.some((x) => typeof x === "string" && /[;,\t]/.test(x)));
  return `${Papa.unparse(texts, { delimiter, quotes, newline: "\n" })}\n`;
}

/** Excel needs the byte order mark to take it for UTF-8. @param {Result} result */
export const csvOf = (result) =>
  new Blob(["\ufeff", delimited(cellsOf(result), ",", ".")], { type: "text/csv" });

/** @param {Result} result */
export function workbookOf(result) {
  const cell = (/** @type {Cell} */ x) =>
    typeof x === "number" && !Number.isFinite(x) ? inFull(x) : x;
  const cells = cellsOf(result).map((row) => row.map(cell));
  if (cells.length > 2 ** 20)
    throw new Error("A sheet cannot hold so many rows; download the CSV.");
  return writeExcelFile(cells, { sheet: "Scores", stickyRowsCount: 1 }).toBlob();
}

/**
 * Spreadsheets take the HTML, whose attributes tell LibreOffice and Excel the type of each cell.
 * So 007 stays a label, and a number is read alike in every region.
 * @param {Result} result
 */
export function clipboardOf(result) {
  const cells = cellsOf(result);
  const decimal = result.rows.decimal || ".";
  /** @param {Cell} x */
  function cell(x) {
    const text = textOf(x, decimal).replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
    return Number.isFinite(x)
      ? `<td sdval="${x}" sdnum="1033;" x:num="${x}">${text}</td>`
      : `<td sdnum="1033;0;@" style="mso-number-format:'\\@'">${text}</td>`;
  }
  const lines = cells.map((row) => `<tr>${row.map(cell).join("")}</tr>`);
  return {
    "text/plain": delimited(cells, "\t", decimal),
    "text/html": `<meta charset="utf-8"><table>${lines.join("")}</table>`,
  };
}
