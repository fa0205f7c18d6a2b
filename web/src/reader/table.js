// The table in a text, by the rules of docs/files.md.
import { leaveOut, ReadError, REASONS } from "./account.js";
import { findHeader, Header } from "./header.js";
import { Sorter } from "./lines.js";
import { isFilled, isNonmemTitle, markOf } from "./spelling.js";
import { records, SEPARATORS } from "./split.js";

/**
 * @typedef {object} Table
 * @property {string[]} names "Column 1" and so on, where the text gives none
 * @property {boolean} hasHeader
 * @property {number} headerLine from 1; 0 if there is none
 * @property {string} separator
 * @property {boolean} isNonmem as its title says
 * @property {number[]} numeric the columns that hold mostly numbers in the first rows
 * @property {number[]} gaps the columns without a name that follow one with a name
 * @property {boolean} mayHaveRowNames if rows count in their first cell, and end in an extra one
 * @property {string[][]} rows as typed
 * @property {number[]} lines of each row, from 1
 * @property {number[]} starts the first row of each table, where several were joined
 * @property {number[]} commented the rows that start with "#"
 * @property {string} usualMark for numbers such as 1.234 if no other tells; "" if that is in doubt
 * @property {import("./account.js").LeftOut[]} leftOut the lines that are neither rows nor blank
 */

const SEARCHED_LINES = 1000;
const SEARCHED_CHARACTERS = 200_000; // and at least `LEAST_LINES`
const LEAST_LINES = 12;

/** @param {number} line */
const strayQuote = (line) =>
  new ReadError("has a stray or unclosed quote; close it, or remove it", line, "quote");

/**
 * @param {string} raw
 * @param {{header?: boolean | number, separator?: string}} [options] the header's line, or false
 * @returns {Table}
 * @throws {ReadError}
 */
export function readTable(raw, { header: wish = true, separator: given } = {}) {
  // Each of several joined files may have a byte order mark.
  const text = `${raw.replace(/\r\n?/g, "\n").replaceAll("\ufeff", "").replace(/\n$/, "")}\n`;
  const above = typeof wish === "number" ? wish : 0;
  let size = 0;
  const first = text
    .split("\n", above + SEARCHED_LINES)
    .filter(
      (line, i) => (
        i < above || (size += line.length + 1),
        i < above + LEAST_LINES || size <= SEARCHED_CHARACTERS
      ),
    );
  const tried = given
    ? [given]
    : [...SEPARATORS.filter((x) => first.some((y) => y.includes(x))), "\t"];
  const splits = new Map(tried.map((each) => [each, [...records(text, each, first.length)]]));
  /** @type {Map<string, import("./header.js").Lines>} */
  const head = new Map();
  for (const [each, all] of splits)
    head.set(
      each,
      all.filter((x) => x.cells.some(isFilled)).map((x) => [x.line, x.cells]),
    );
  if (![...head.values()].some((lines) => lines.length)) throw new ReadError("The file is empty");

  const start = findHeader(head, wish);
  const { separator, line } = start;
  const [lines, all] = [head.get(separator) ?? [], splits.get(separator) ?? []];
  if (line && !lines.some(([i]) => i === line))
    throw new ReadError("holds no header", line, "header");
  if (all.some((x) => x.line === line && x.isStray)) throw strayQuote(line);
  const row = first[(all.find((x) => x.line > line)?.line ?? 0) - 1]?.trim() ?? "";
  const isQuoted = row.startsWith('"') && row.split('"').length <= 2 * row.split(separator).length;
  const header = new Header(lines, start, isQuoted, !!given);
  const isNonmem = lines.some(([, cells]) => isNonmemTitle(cells));
  const titles = lines.filter(([i]) => i < line);
  const sorter = new Sorter(header, titles, { isNonmem, isSure: wish !== true });
  for (const { line: i, cells, isStray } of records(text, separator)) {
    if (i > line && isStray) throw strayQuote(i);
    if (i > line) sorter.add(i, cells);
    else if (cells.length > 1 && !cells.some(isFilled)) leaveOut(sorter.leftOut, REASONS.empty, i);
  }

  const usual = separator === ";" ? "," : ".";
  const told = new Set(header.sample.flatMap((x) => (header.aligned(x) ? x.map(markOf) : [])));
  const named = header.cells.map(isFilled);
  const { names, numeric, mayHaveRowNames } = header;
  return {
    ...sorter,
    ...{ names, numeric, mayHaveRowNames, separator, isNonmem },
    hasHeader: line > 0,
    headerLine: line,
    gaps: [...named.keys()].filter((j) => named[j - 1] && !named[j]),
    usualMark: told.has(usual) || !told.has(usual === "." ? "," : ".") ? usual : "",
  };
}
