// Reads cells as numbers. A cell that could be read two ways is an error, not a guess.

const NUMBER = /^[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?$/i;
const GROUPED = /^[+-]?[1-9]\d{0,2}([.,' \u00a0\u202f])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d*)?$/;
const EITHER_WAY = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const BELOW_A_THOUSAND = /^\s*[+-]?[1-9]\d\d\s*$/;
const MISSING = /^(?:\.|NA|NaN)?$/;

/** @param {string} cell */
const tidy = (cell) => cell.trim().replace("\u2212", "-");

/** @param {string} cell */
export const isMissing = (cell) => MISSING.test(cell.trim());

/** @param {string} cell */
export const looksLikeNumber = (cell) => NUMBER.test(tidy(cell)) || GROUPED.test(tidy(cell));

/**
 * The decimal mark that a number can only have; "" if it does not tell.
 * @param {string} cell
 */
function markOf(cell) {
  if (EITHER_WAY.test(cell)) return "";
  if (NUMBER.test(cell)) return cell.match(/[.,]/)?.[0] ?? "";
  const [, group, mark] = GROUPED.exec(cell) ?? [];
  return mark ?? { ".": ",", ",": "." }[group] ?? "";
}

/**
 * @param {import("./table.js").Table} table
 * @param {number[]} columns
 * @param {string} declared the decimal mark, or "" to take it from the first number that tells
 * @returns {Float64Array[]} with NaN for missing
 */
export function readNumbers({ rows, rowNumbers, names, separator }, columns, declared) {
  let mark = declared;
  for (let i = 0; !mark && i < rows.length; i++)
    for (const column of columns) mark ||= markOf(tidy(rows[i][column] ?? ""));
  // Where no number tells, 1.234 beside 987 may well count thousands.
  const isInDoubt =
    !mark &&
    separator !== "," &&
    rows.some((row) => columns.some((column) => BELOW_A_THOUSAND.test(row[column] ?? "")));
  mark ||= separator === ";" ? "," : ".";
  const otherMark = mark === "." ? "," : ".";

  /** @type {(i: number, column: number) => number} */
  function read(i, column) {
    const cell = tidy(rows[i][column] ?? "");
    const isClear = !cell.includes(otherMark) && !(isInDoubt && EITHER_WAY.test(cell));
    if (isClear && NUMBER.test(cell)) return Number(cell.replace(",", "."));
    if (isMissing(cell) || /^nan?$/i.test(cell)) return NaN;
    let problem = "is not a number";
    if (EITHER_WAY.test(cell) && !declared)
      problem = "can be read two ways; choose the decimal mark";
    else if (markOf(cell) === otherMark) problem = `does not have the decimal mark “${mark}”`;
    else if (GROUPED.test(cell))
      return Number(cell.replace(new RegExp(`[^\\d+\\-${mark}]`, "g"), "").replace(",", "."));
    throw new Error(
      `Row ${rowNumbers[i]}, column “${names[column]}”: “${cell.slice(0, 60)}” ${problem}.`,
    );
  }

  const values = columns.map(() => new Float64Array(rows.length));
  for (let i = 0; i < rows.length; i++)
    columns.forEach((column, j) => (values[j][i] = read(i, column)));
  return values;
}
