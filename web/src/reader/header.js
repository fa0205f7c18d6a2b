// Finds the header among the first lines, and tells whether a line's cells stand under it.
import { count, isComment, isFilled, isMissing, isNonmemTitle } from "./spelling.js";
import { isNumber, isWord, labelOf } from "./spelling.js";

/** @import { Row } from "./spelling.js" */
/** @typedef {[line: number, cells: Row][]} Lines those that are not empty */
/** @typedef {ReturnType<typeof shapeOf>} Shape */

const SAMPLED_CELLS = 1500;
const LEAST_ROWS = 4;
const SURE_OF_AN_AXIS = 8; // steps in one direction
export const FIRST_CELLS = 20; // of a row, where a summary has its label

/**
 * Of the lines that hold numbers: their usual width, and the columns that mostly hold them.
 * @type {(lines: Lines, above: number) => {sample: Lines, width: number, numeric: number[]}}
 */
function shapeOf(lines, above) {
  const [all, holding] = /** @type {Lines[]} */ ([[], []]);
  let size = 0;
  for (const [line, row] of lines.filter(([line]) => line > above)) {
    if (size > SAMPLED_CELLS && holding.length >= LEAST_ROWS) break;
    if (isNonmemTitle(row) && holding.length) break;
    if (isNonmemTitle(row)) continue;
    all.push([line, row]);
    if (row.some(isNumber)) size += holding[holding.push([line, row]) - 1][1].length;
  }
  const sample =
    [holding.filter(([, row]) => !isComment(row)), holding].find((x) => x.length) ?? all;
  const rows = sample.map(([, row]) => row);
  const pairs = rows.filter((row) => count(row, isNumber) > 1);
  const widths = new Map();
  for (const { length } of pairs.length ? pairs : rows)
    widths.set(length, (widths.get(length) ?? 0) + 1);
  const width = [...widths].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
  const body = rows.filter((row) => row.length === width);
  const numeric = [...Array(width).keys()].filter((j) => {
    const n = count(body, (row) => isNumber(row[j]));
    return n && 2 * n >= count(body, (row) => !isMissing(row[j]));
  });
  return { sample, width, numeric };
}

/** @type {(names: Row, shape: Shape, separator: string) => boolean} */
const mayHead = ({ length }, { width }, separator) =>
  length >= width - 1 && (separator !== " " || length <= width);

/**
 * The first separator that gives a header, and about as many like rows as any other.
 * @param {Map<string, Lines>} head the first lines, as each separator splits them
 * @param {boolean | number} header
 * @returns {{separator: string, line: number}} the line is 0 if there is no header
 */
export function findHeader(head, header) {
  const given = typeof header === "number" ? header : 0;
  const found = [...head].map(([separator, lines]) => {
    const shape = shapeOf(lines, given);
    let line = header === true ? mostNames(lines, shape, separator) : given;
    if (given && !mayHead(new Map(lines).get(given) ?? [], shape, separator)) line = 0;
    const hasNumbers = shape.numeric.length > 0;
    const like = count(lines, ([, row]) => row.length === shape.width);
    const isTable = shape.width > 1 && (hasNumbers || separator !== " ");
    return { like: isTable ? like : 0, hasNumbers, separator, line };
  });
  const most = Math.max(...found.map(({ like }) => like));
  const likely = found.filter(({ like }) => 4 * like >= 3 * most);
  const withNumbers = (/** @type {typeof found} */ some) => some.filter((x) => x.hasNumbers);
  const ranked = [...withNumbers(likely), ...likely, ...withNumbers(found)];
  const { separator, line } = ranked.find(({ line }) => line) ?? ranked[0];
  return { separator, line: given || line };
}

/**
 * The first line with the most names above the first row of numbers, or else that row.
 * @type {(lines: Lines, shape: Shape, separator: string) => number}
 */
function mostNames(lines, shape, separator) {
  const { sample, width, numeric } = shape;
  const body = sample.filter(
    ([, row]) =>
      row.length === width &&
      count(numeric.slice(0, FIRST_CELLS), (j) => isNumber(row[j])) >= Math.min(2, numeric.length),
  );
  const [first, cells] = (numeric.length && body[0]) || [Infinity];
  let best = { line: 0, rank: 0 };
  for (const [line, row] of lines.filter(([line]) => line < first)) {
    const names = uncommented(row, separator);
    let n = new Set(names.filter(isWord)).size;
    if (n && !isFilled(names[0])) n++;
    const rank = 1 + n + (isComment(row) ? 0 : 2 ** 32);
    const isEnough = n >= Math.min(2, width) && !isNonmemTitle(row);
    if (isEnough && mayHead(names, shape, separator) && rank > best.rank) best = { line, rank };
  }
  if (best.line || !cells) return best.line;
  const second = body[1]?.[1] ?? [];
  const hasName = numeric.some((j) => isWord(cells[j])) && !second.slice(1).some(isWord);
  return hasName || (isAxis(cells) && !isAxis(second)) ? first : 0;
}

/**
 * Columns may be named by years or wavelengths, or counted as pandas does beside its index.
 * @param {Row} row
 */
function isAxis(row) {
  const cells = row.filter(isNumber);
  if (cells.length && cells.every((cell) => /^ *(19|20)\d\d *$/.test(cell))) return true;
  if (row.length > 1 && row.every((cell, j) => cell === (j ? String(j - 1) : ""))) return true;
  const values = cells.filter((x) => /^ *\d+([.,]\d+)?$/.test(x)).map((x) => +x.replace(",", "."));
  const steps = new Set(values.slice(1).map((x, j) => Math.sign(x - values[j])));
  return values.length > SURE_OF_AN_AXIS && steps.size === 1 && !steps.has(0);
}

export class Header {
  /**
   * @param {Lines} lines
   * @param {{separator: string, line: number}} start
   * @param {boolean} isQuoted whether the first row quotes its first cell, but not all
   * @param {boolean} isDeclared whether the user named the separator
   */
  constructor(lines, { separator, line }, isQuoted, isDeclared) {
    const { sample, width, numeric } = shapeOf(lines, line);
    const rows = sample.map(([, row]) => row);
    this.separator = separator;
    this.line = line;
    this.isDeclared = isDeclared;
    this.numeric = numeric;
    this.sample = rows;
    this.cells = line ? uncommented(new Map(lines).get(line) ?? [""], separator) : [];
    this.names = namesOf(line ? this.cells : Array(width).fill(""));
    const extra = width - this.names.length;
    const isWider = extra > 0 && rows.every((row) => row.length === width);

    // R writes a name before each row, but none for that column. It quotes them, or counts.
    const firsts = rows.map((row) => row[0].trim());
    const counts = [0, 1].some((from) => firsts.every((x, i) => x === String(from + i)));
    const endsEmpty = !rows.some((row) => isFilled(row[row.length - 1]));
    const isNamed = isQuoted || (separator !== "," && counts);
    if (isWider && extra === 1 && !endsEmpty && isNamed && new Set(firsts).size === rows.length)
      this.names = namesOf(["", ...this.cells]);
    this.mayHaveRowNames = isWider && extra === 1 && endsEmpty && counts;
    this.width = isWider ? width : this.names.length;
    this.hasComments = !rows.length || !rows.every((row) => row[0].startsWith("#"));

    // A row may leave off columns without numbers, if another row shows that they exist.
    const shift = line ? this.names.length - this.cells.length : 0;
    this.least = (this.cells.findLastIndex(isFilled) + 1 || this.names.length) + shift;
    if (rows.some((row) => row.length >= this.least))
      this.least = Math.min(
        this.least,
        1 + Math.max(0, ...rows.map((x) => x.findLastIndex(isNumber))),
      );
  }

  /**
   * A cell for each name. A cell that is lost or split would move a number into place.
   * @type {(row: Row) => Row | undefined}
   */
  aligned(row) {
    const [n, { separator }] = [this.names.length, this];
    if (row.length === n) return row;
    if (row.length > n && !row.slice(n).some(isFilled))
      return row.length === this.width || separator !== "," ? row.slice(0, n) : undefined;
    if (separator === " " && !this.isDeclared) return;
    const word = this.numeric.find((j) => isWord(row[j] ?? "")) ?? Infinity;
    if (row.length < n)
      return word < n || row.length < this.least
        ? undefined
        : [...row, ...Array(n - row.length).fill("")];
    // The words that are too many are the last cell's, unless they have moved a number.
    if (separator === " " && !row.slice(Math.min(word, n - 1), n).some(isNumber))
      return [...row.slice(0, n - 1), row.slice(n - 1).join(" ")];
  }

  /** @param {Row} row */
  misfit({ length }) {
    let hint =
      this.separator === " "
        ? "write a missing value as NA, and quote text that has spaces"
        : "give every row all its cells, and quote any that holds the separator";
    if (length === 1)
      hint =
        "if it is a note, start it with “# ”; if a table with another separator starts here, save it as a file of its own";
    else if (this.line && this.sample.every((row) => row.length < this.names.length))
      hint += `; if line ${this.line} is a title, name the header's line`;
    else if (length === this.names.length + 1)
      hint += "; if the first cell is a row name, give that column a name in the header";
    const cells = length === 1 ? "1 cell" : `${length} cells`;
    return `has ${cells}, but the header has ${this.names.length}; ${hint}`;
  }
}

/** @param {Row} cells */
const namesOf = (cells) =>
  cells.map((cell, j) => labelOf(cell).replaceAll("\n", " ") || `Column ${j + 1}`);

/**
 * NumPy writes a header as a comment, and others put a word and a colon before it.
 * @type {(row: Row, separator: string) => Row}
 */
export const uncommented = (row, separator) =>
  separator === " " && row[0] === "#" && row.length > 2
    ? row.slice(row[1].endsWith(":") ? 2 : 1)
    : [row[0].replace(/^# /, ""), ...row.slice(1)];
