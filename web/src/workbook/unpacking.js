// The worker that turns a workbook into sheets of text. It is loaded with the first workbook.
// read-excel-file reads the values, and markup.js finds what that does not tell.
import { zipSync } from "fflate";
import readExcelFile from "read-excel-file/universal";
import { messageOf, serve } from "../job.js";
import { partsOf, Refusal } from "./archive.js";
import { contentsOf, errorsOf, formulasOf, hiddenRowsOf } from "./markup.js";
import { mergedCellsOf, spanOf, xmlOf } from "./markup.js";
import { shown } from "./shown.js";

/** @import { Value } from "./shown.js" */

/**
 * @typedef {object} Sheet
 * @property {string} name
 * @property {boolean} isHidden
 * @property {Blob} text a line for each row, with tabs between its cells
 * @property {Set<string>} texts the cells that have a point and are stored as text
 * @property {Set<number>} hiddenLines from 1
 * @property {Map<number, number[]>} totals by line, the cells whose formulas sum up their columns
 */

const MOST_CELLS = 10_000_000; // of all sheets, which are held as whole rectangles

/** @param {Value} value */
const isEmpty = (value) => (value ?? "") === "";

/** @param {Value} value */
function cellOf(value) {
  const text = shown(value).replace(/\r\n?|\n/g, " ");
  return /["\t]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @type {(rows: Value[][], xml: string, isUncalculated: boolean) => Omit<Sheet, "name" | "isHidden">} */
function sheetOf(rows, xml, isUncalculated) {
  /** @type {Sheet["totals"]} */
  const totals = new Map();
  for (const { row, column, text, sumsUp, lacksValue } of formulasOf(xml, isUncalculated)) {
    if (sumsUp) totals.set(row + 1, [...(totals.get(row + 1) ?? []), column]);
    if (lacksValue) (rows[row] ??= [])[column] = text;
  }
  for (const { row, column, text } of errorsOf(xml)) (rows[row] ??= [])[column] = text;
  // A merged cell is stored in its first row, but people read it as holding for all.
  for (const { column, top, bottom } of mergedCellsOf(xml))
    for (const row of rows.slice(top + 1, bottom + 1))
      if (row && !row.every(isEmpty)) row[column] = rows[top]?.[column];

  const length = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const texts = new Set();
  const lines = Array.from(rows, (row = []) => {
    for (const value of row) if (typeof value === "string" && value.includes(".")) texts.add(value);
    return row.every(isEmpty) ? "" : Array.from({ length }, (_, j) => cellOf(row[j])).join("\t");
  });
  const hiddenLines = new Set(hiddenRowsOf(xml).map((row) => row + 1));
  return { text: new Blob([lines.join("\n")]), texts, hiddenLines, totals };
}

/** @type {(file: Blob) => Promise<Sheet[]>} */
async function sheetsOf(file) {
  const parts = partsOf(new Uint8Array(await file.arrayBuffer()));
  const { sheets, isUncalculated } = contentsOf(parts);
  const xmls = sheets.map(({ path }) => xmlOf(parts[path]));
  const span = xmls.reduce((sum, xml) => sum + spanOf(xml), 0);
  if (span > MOST_CELLS)
    throw new Refusal(
      `Its sheets span ${span.toLocaleString("en")} cells, and the limit is ` +
        `${MOST_CELLS.toLocaleString("en")}; delete cells that lie far from the table, or save it as CSV.`,
    );
  // The library gets the parts that were checked, and need not inflate them again.
  const values = await readExcelFile(new Blob([zipSync(parts, { level: 0 })]), { trim: false });
  return values.flatMap(({ sheet: name, data }, i) => {
    if (!data) return []; // a chart
    const rows = /** @type {Value[][]} */ (data);
    return { name, isHidden: sheets[i].isHidden, ...sheetOf(rows, xmls[i], isUncalculated) };
  });
}

serve((file) =>
  sheetsOf(file).catch((error) => {
    throw error instanceof Refusal ? error : new Error(`It is damaged (${messageOf(error)}).`);
  }),
);
