// The comparisons that choose rows, as the command's --where takes them. They evaluate no code.
import { ReadError } from "./account.js";
import { folded, isNumber, labelOf, quoted } from "./spelling.js";

/** @import { Cells } from "./cells.js" */

const COMPARISON = new RegExp(
  String.raw`^\s*(?:\x60(?<ticked>.+?)\x60|(?<name>[^=<>!]*[^=<>!\s]))\s*(?<operator>[=!<>]=|[=<>])\s*` +
    String.raw`(?:(?<quote>["'])(?<text>(?:(?!\k<quote>).)*)\k<quote>` +
    String.raw`|(?!.*\s(?:and|or)\s)(?<word>[^=<>!&|()"',;*\s][^=<>!&|()"',;*]*?))\s*$`,
  "i",
);
// 007 is a label, and so is an integer that a double could not tell from its neighbours.
const NUMBER = /^[+-]?(?!0\d|\d{16,}$)(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** @type {Record<string, (a: number, b: number) => boolean>} */
const ORDERINGS = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

/**
 * `holds` reads the column, and returns the test of a row.
 * @param {string} given such as "TIME>0" or "split==test"
 * @param {string[]} names
 * @returns {{column: number, holds: (cells: Cells) => (row: number) => boolean}}
 * @throws {ReadError}
 */
export function conditionOf(given, names) {
  const parts = COMPARISON.exec(given)?.groups;
  if (!parts) throw new ReadError(`${quoted(given)} is not a simple comparison such as “TIME>0.5”`);
  const { ticked, name = ticked, operator, text, word = "" } = parts;
  const column = names.includes(name)
    ? names.indexOf(name)
    : names.map(folded).indexOf(folded(name));
  if (column < 0) throw new ReadError(`No column is named ${quoted(name)}`);
  const [ordering, number] = [ORDERINGS[operator], NUMBER.test(word) ? Number(word) : undefined];
  if (operator in ORDERINGS && number === undefined)
    throw new ReadError(`${quoted(given)} needs a number after ${operator}`);

  /** @type {(cells: Cells) => (row: number) => boolean} */
  function matches(cells) {
    if (number !== undefined) {
      // Text is unequal to any number, but a number that cannot be read is a fault.
      const values = cells.numbers(column, (x) => !!ordering || (isNumber(x) && /\D/.test(x)));
      return (row) => (ordering ? ordering(values[row], number) : values[row] === number);
    }
    if (text === undefined && ["NA", "."].includes(word))
      return (row) =>
        [cells.label(row, column, false)].some((x) => x === "NA" || cells.isMissing(x));
    const value = labelOf(text ?? word);
    const [isBoolean, isAscii] = [/^(true|false)$/i.test(value), /^\p{ASCII}*$/u.test(value)];
    return (row) => {
      const label = cells.label(row, column, !isAscii);
      return isBoolean ? folded(label) === folded(value) : label === value;
    };
  }
  return {
    column,
    holds(cells) {
      const isMatch = matches(cells);
      return (row) => isMatch(row) !== (operator === "!=");
    },
  };
}
