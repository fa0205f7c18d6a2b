// Runs the page's reader on the files that standard input lists, and prints what it read.
import { readFileSync } from "node:fs";
import { describe, ReadError, readTable, select } from "../../web/src/reader/index.js";

function read({ path, true: truth, pred, by, encoding, all_rows: allRows, ...options }) {
  const separator = { tab: "\t", space: " " }[options.separator] ?? options.separator;
  const text = new TextDecoder(encoding).decode(readFileSync(path));
  const table = readTable(text, { separator, header: options.header_line });
  if (!table.hasHeader) return { error: "no header" };
  const place = (name) => table.names.findIndex((x) => x.toLowerCase() === name.toLowerCase());
  const [scored, labelling] = [[truth, pred].map(place), by ? [place(by)] : []];
  if ([...scored, ...labelling].includes(-1)) return { error: "no such column" };
  const chosen = select(table, { scored, labelling, allRows, ...options });
  if (chosen.faults.length) return { error: describe(table, chosen.faults[0]) };
  return {
    lines: chosen.rows.map((row) => table.lines[row]),
    numbers: chosen.numbers.map((column) => Array.from(column, String)),
    labels: chosen.labels[0],
    leftOut: chosen.leftOut.map(({ reason, lines }) => [reason, lines.length]),
  };
}

const results = JSON.parse(readFileSync(0, "utf8")).map((job) => {
  try {
    return read(job);
  } catch (error) {
    if (!(error instanceof ReadError)) throw error;
    return { error: error.message };
  }
});
console.log(JSON.stringify(results));
