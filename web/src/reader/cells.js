// Reads a table's cells as numbers or labels, and notes those at fault.
import { numberOf } from "./numbers.js";
import { isFilled, isWord, labelOf, quoted, WORDS } from "./spelling.js";

/** @import { Answer } from "./account.js" */
/** @import { Table } from "./table.js" */

const PROBLEMS = {
  text: "is not a number",
  header: "is not a number; if this line is the header of another table, give that table alone",
  ambiguous: "is ambiguous, as it can be read two ways; choose the decimal mark",
  otherMark: "does not have the decimal mark of the other numbers; a file must keep to one",
  longInteger: "has more digits than a double can hold",
  flag: "is not a number, but this column tells which rows are observations",
  twice: "is ambiguous: two columns have that name, and they differ; rename one",
  exponent: "is not a number; if it ends in an exponent, write E before that",
  total: "could be a total; leave such rows out, or keep them",
  belowTotal: "could be a total, and so could each row below it; leave them out, or keep them",
  dose: "could be a dose or a censored point; keep all rows, or choose some by a filter",
  comment: "starts with “#”, but could be data; add a space to make a note, or keep all rows",
  encoding: "cannot be decoded; choose the file's encoding",
};

/**
 * A cell that stands in the way of scoring. `row` counts the table's rows from 0.
 * @typedef {{kind: keyof PROBLEMS, row: number, line: number, column: number, cell: string,
 *   answers: Answer[]}} Fault
 */

/** @type {(kind: Fault["kind"], cell: string, line: number) => Answer[]} */
function answersTo(kind, cell, line) {
  if (kind === "ambiguous") return [{ decimal: "." }, { decimal: "," }];
  if (kind === "total" || kind === "belowTotal") return [{ totals: "drop" }, { totals: "keep" }];
  if (kind === "header") return [{ header: line }];
  if (kind === "text") return [{ missing: [cell.trim()] }];
  return ["dose", "flag", "comment"].includes(kind) ? [{ allRows: true }] : [];
}

/** @type {(table: Table, fault: Fault) => string} */
export const describe = ({ names }, { kind, line, column, cell }) =>
  `Line ${line}, column ${quoted(names[column])}: ${quoted(cell.trim())} ${PROBLEMS[kind]}.`;

export class Cells {
  /** @type {Fault[]} */
  faults = [];

  #table;
  #mark;
  #file;
  #codes;
  #codeValues;

  /**
   * @param {Table} table
   * @param {string} mark the decimal mark
   * @param {boolean} isSettled whether the user or a number told it
   * @param {string[]} missing further codes for a missing value
   */
  constructor(table, mark, isSettled, missing) {
    this.#table = table;
    this.#mark = mark;
    this.#file = { isSettled, isFortran: table.isNonmem || table.names.includes("DV") };
    const codes = missing.map((code) => code.trim());
    this.#codes = new Set(codes);
    this.#codeValues = codes
      .filter((code) => /^-?\d+([.,]\d+)?$/.test(code))
      .map((code) => Number(code.replace(",", ".")));
  }

  /**
   * NaN where a cell is missing or cannot be read. The latter is a fault if it `matters`.
   * @param {number} column
   * @param {(cell: string) => boolean} [matters]
   * @param {boolean} [isFlag] whether it may also say yes or no
   */
  numbers(column, matters = () => true, isFlag = false) {
    const { names, rows } = this.#table;
    const copies = [...names.keys()].filter((j) => j !== column && names[j] === names[column]);
    const valueOf = (/** @type {string} */ cell) =>
      this.#codes.size && this.#codes.has(cell.trim())
        ? NaN
        : numberOf(cell, this.#mark, this.#file);
    return Float64Array.from(rows, (cells, row) => {
      const value = valueOf(cells[column]);
      if (typeof value === "string") {
        const cell = cells[column].trim();
        const truth = isFlag
          ? [WORDS.no, WORDS.yes].findIndex((x) => x.includes(cell.toLowerCase()))
          : -1;
        if (truth >= 0) return truth;
        if (matters(cell))
          this.fault(isFlag ? "flag" : isLikeHeader(cells) ? "header" : value, row, column);
        return NaN;
      }
      if (copies.some((j) => !Object.is(valueOf(cells[j]), value)))
        this.fault("twice", row, column);
      return this.#codeValues.includes(value) ? NaN : value;
    });
  }

  /**
   * What `isShown` must have been decoded.
   * @type {(row: number, column: number, isShown: boolean) => string}
   */
  label(row, column, isShown) {
    const label = labelOf(this.#table.rows[row][column]);
    if (isShown && (label.includes("\ufffd") || label.includes("\0")))
      this.fault("encoding", row, column);
    return label;
  }

  /** @param {string} label */
  isMissing(label) {
    return label === "" || label === "." || this.#codes.has(label);
  }

  /** @type {(kind: Fault["kind"], row: number, column: number) => void} */
  fault(kind, row, column) {
    const { lines, rows } = this.#table;
    const [line, cell] = [lines[row], rows[row][column]];
    this.faults.push({ kind, row, line, column, cell, answers: answersTo(kind, cell, line) });
  }
}

/** @param {string[]} row */
function isLikeHeader(row) {
  const filled = row.filter(isFilled);
  return filled.length > 1 && new Set(filled).size === filled.length && filled.every(isWord);
}
