// The filters of rows, as the command's --where takes them.
import { quoted } from "./reader/index.js";
import { plainNumber, readingsOf } from "./words.js";

/**
 * One that `isAnswer` came from a question about the present table.
 * @typedef {{column: string, operator: string, value: string, isAnswer?: boolean}} Filter
 */

/** @param {Filter} filter */
const isFilledIn = ({ column, value }) => Boolean(column && value);

/**
 * Why a filter cannot be applied as it stands, and the `values` that it may mean.
 * @param {Filter} filter
 * @param {string} [decimal] the table's mark
 * @returns {{text: string, values: string[]} | undefined}
 */
export function doubtAbout(filter, decimal) {
  const { operator, value } = filter;
  if (!isFilledIn(filter)) return;
  const values = readingsOf(value, decimal);
  if (values.length) return { text: `${quoted(value)} can be read two ways.`, values };
  if (/[<>]/.test(operator) && !plainNumber(value))
    return { text: `${quoted(value)} is not a plain number, such as 1500 or 0.5.`, values };
  if (value.includes('"') && value.includes("'"))
    return { text: "A value cannot have both kinds of quote.", values };
}

/** @param {Filter} filter */
function testOf({ column, operator, value }) {
  const name = /[=<>!`]/.test(column) ? `\`${column}\`` : column;
  // 007 is a label, but nothing is greater than a label.
  const word = /[<>]/.test(operator) ? String(+plainNumber(value)) : plainNumber(value) || value;
  const quote = /^[\p{L}\d_.+-]+$/u.test(word) ? "" : word.includes('"') ? "'" : '"';
  return `${name}${operator}${quote}${word}${quote}`;
}

/** @param {Filter[]} filters */
export const testsOf = (filters) =>
  filters.filter((filter) => isFilledIn(filter) && !doubtAbout(filter)).map(testOf);
