// From a file to text, and from text to cells.
import { ReadError } from "./account.js";
import { isNumber } from "./spelling.js";

// A comma comes late, since it may be a decimal mark beside any of the others.
export const SEPARATORS = ["\t", ";", "|", ",", " "];

const STARTS_AS_JSON = /^\s*((\[\s*)?\{\s*"|\[\s*\[)/;

/**
 * Bytes that do not decode matter only in a cell that is used, which then says so.
 * It runs only in a worker.
 * @param {Blob} file
 * @param {string} [encoding] a byte order mark overrules it
 * @returns {string}
 */
export function textOf(file, encoding = "utf-8") {
  // @ts-expect-error: the types are those of a page
  const text = new FileReaderSync().readAsText(file, encoding);
  if (STARTS_AS_JSON.test(text))
    throw new ReadError("This file is JSON; the n4m-stats command reads that");
  return text;
}

const QUOTED = '"([^"]*(?:""[^"]*)*)"';

/** @type {(line: string, separator: string) => string[]} */
const atSeparators = (line, separator) =>
  separator === " " ? (line.match(/[^ \t]+/g) ?? [""]) : line.split(separator);

/**
 * The cells of each record, by the grammar of the Python reader, so that both refuse the same stray
 * quotes. A line that has one is one cell.
 * @param {string} text ending in a line feed
 * @param {string} separator
 */
export function* records(text, separator, lastLine = Infinity) {
  const sign = `\\x${separator.charCodeAt(0).toString(16).padStart(2, "0")}`;
  const cell = new RegExp(
    separator === " "
      ? String.raw`[ \t]*(?:${QUOTED}|([^" \t\n][^ \t\n]*))(?=[ \t\n])[ \t]*(\n?)`
      : String.raw`(?: *${QUOTED} *|(?! *")([^${sign}\n]*))([${sign}\n])`,
    "y",
  );
  /** @param {number} at */
  function withQuotes(at) {
    const cells = [];
    cell.lastIndex = at;
    for (let match; (match = cell.exec(text));) {
      cells.push(match[1]?.replaceAll('""', '"') ?? match[2]);
      if (match[3] !== "\n") continue;
      // A cell may hold line breaks, but ditto marks would swallow rows.
      const lines = text.slice(at, cell.lastIndex - 1).split("\n");
      const [first, ...others] = lines.map((line) => atSeparators(line, separator));
      const isWhole = (/** @type {string[]} */ row) => row.length >= Math.max(2, cells.length);
      if (isWhole(first) && others.some((row) => isWhole(row) && row.some(isNumber))) return;
      return { cells, count: lines.length, end: cell.lastIndex };
    }
  }
  for (let [at, line] = [0, 1]; at < text.length && line <= lastLine;) {
    const end = text.indexOf("\n", at) + 1;
    const own = text.slice(at, end - 1);
    const found = own.includes('"')
      ? withQuotes(at)
      : { cells: atSeparators(own, separator), count: 1, end };
    yield { line, cells: found?.cells ?? [own], isStray: !found };
    [at, line] = [found?.end ?? end, line + (found?.count ?? 1)];
  }
}
