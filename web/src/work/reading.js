// The worker that holds the table.
import { serve } from "../job.js";
import { readTable, textOf } from "../reader/index.js";
import { sheetAmong, tableOn } from "../workbook/sheets.js";
import { outlineOf } from "./outline.js";
import { rowsOf } from "./rows.js";

/** @import { Layout, Query } from "../choices.js" */

/**
 * A file or pasted cells. A workbook has `sheets`.
 * @typedef {{id: number, name: string, kind: "example" | "file" | "paste", content: Blob,
 *   sheets?: import("../workbook/unpacking.js").Sheet[]}} Source
 * @typedef {{source: Source, layout: Layout, query?: Query}} Request
 * @typedef {ReturnType<typeof answer>} Reply
 */

/** @type {ReturnType<typeof read> & {key: string} | undefined} */
let held;

/**
 * @param {Source} source
 * @param {Layout} layout
 */
function read({ content, sheets }, layout) {
  const { encoding, header, separator } = layout;
  const sheet = sheets && sheetAmong(sheets, layout.sheet);
  const text = textOf(sheet?.text ?? content, encoding);
  const table = sheet
    ? tableOn(text, header)
    : readTable(text, { header, separator: separator || undefined });
  return { sheet, table, outline: outlineOf(table, text, sheet) };
}

/** @param {Request} request */
function answer({ source, layout, query }) {
  const key = JSON.stringify([source.id, layout]);
  if (held?.key !== key) held = { ...read(source, layout), key };
  return { outline: held.outline, rows: query && rowsOf(held.table, query, held.sheet) };
}

serve(answer);
