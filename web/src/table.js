// Finds the table in a text: its separator, its header and its data rows.
import Papa from "papaparse";
import { isMissing, looksLikeNumber } from "./numbers.js";

/**
 * @typedef {object} Table
 * @property {string[]} names
 * @property {number[]} numeric the columns that hold mostly numbers
 * @property {string[][]} rows
 * @property {number[]} rowNumbers as a spreadsheet shows them, from 1
 * @property {string} separator
 */

// A comma comes late, since it may be a decimal mark beside any of the others.
const SEPARATORS = ["\t", ";", "|", ",", " "];
const SAMPLE_CHARACTERS = 2_000_000;
const SAMPLE_ROWS = 300;

/** @type {(text: string, delimiter: string, preview?: number) => Papa.ParseResult<string[]>} */
function parse(text, delimiter, preview = 0) {
  const packed = delimiter === " " ? text.replace(/[ \t]+/g, " ").replace(/^ | $/gm, "") : text;
  return Papa.parse(packed, { delimiter, preview, newline: "\n" });
}

/** @param {string[]} row */
const filled = (row) => row.filter((cell) => cell.trim());

/** The same for a header that comes again, and for "TABLE NO. 1" and "TABLE NO. 2". */
const shape = (/** @type {string[]} */ row) => filled(row).join("\n").trim().replace(/\d+/g, "0");

/** @param {string[][]} sample */
function numericColumns(sample) {
  const later = sample.slice(sample.length >> 1); // which is past any titles
  const width = later.map((row) => row.length).sort((a, b) => a - b)[later.length >> 1] ?? 0;
  return Array.from({ length: width }, (_, j) => j).filter((j) => {
    const cells = later.map((row) => row[j] ?? "").filter((cell) => !isMissing(cell));
    return cells.length > 0 && 2 * cells.filter(looksLikeNumber).length >= cells.length;
  });
}

/**
 * Of the rows above the first row of numbers, the last that names the most of them; else -1.
 * @param {string[][]} sample
 * @param {number[]} numeric
 */
function headerIndex(sample, numeric) {
  let [best, most] = [-1, 2];
  for (const [i, row] of sample.entries()) {
    const cells = numeric.map((j) => row[j]?.trim() ?? "");
    const words = cells.filter((cell) => !isMissing(cell) && !looksLikeNumber(cell));
    if (!words.length && cells.filter(looksLikeNumber).length >= 2) break;
    // To replace a header, a row needs names: units repeat themselves, and "<LOQ" is no name.
    const names = new Set(words.filter((word) => /^\p{L}/u.test(word)));
    const count = best < 0 ? words.length : names.size;
    if (count >= most) [best, most] = [i, count];
  }
  return best;
}

/**
 * @param {string} raw
 * @returns {Table}
 */
export function readTable(raw) {
  const text = raw.replace(/\r\n?/g, "\n");
  for (const separator of SEPARATORS) {
    const sample = parse(text.slice(0, SAMPLE_CHARACTERS), separator, SAMPLE_ROWS).data;
    const numeric = numericColumns(sample.filter((row) => filled(row).length));
    if (numeric.length >= 2) return tableOf(text, separator, numeric, headerIndex(sample, numeric));
  }
  throw new Error(
    "No two columns of numbers were found. Give a CSV or other text file, or paste the cells.",
  );
}

/** @type {(text: string, separator: string, numeric: number[], header: number) => Table} */
function tableOf(text, separator, numeric, header) {
  const { data, errors } = parse(text, separator);
  if (errors.length)
    throw new Error(`Row ${(errors[0].row ?? 0) + 1}: a quote is not closed properly.`);
  const firstRow = data[header] ?? data.find((row) => row.some(looksLikeNumber));
  const names = firstRow.map((name, j) => (header >= 0 && name.trim()) || `Column ${j + 1}`);
  const above = new Set(data.slice(0, header + 1).map(shape));

  /** @type {Table} */
  const table = { names, numeric, rows: [], rowNumbers: [], separator };
  const next = data.find((row, i) => i > header && filled(row).length) ?? [];
  const width = Math.max(names.length, next.length); // rows may all end with a separator
  for (let i = header + 1; i < data.length; i++) {
    const row = data[i];
    const isData = looksLikeNumber(row[numeric[0]] ?? "");
    if (!isData && (!filled(row).length || above.has(shape(row)))) continue;
    // A lost or split cell would move another column's number into place.
    const fits = row.length === width && !filled(row.slice(names.length)).length;
    if (!fits)
      throw new Error(
        `Row ${i + 1} has ${row.length} cells, which does not fit the ${names.length} columns.`,
      );
    table.rows.push(row);
    table.rowNumbers.push(i + 1);
  }
  return table;
}
