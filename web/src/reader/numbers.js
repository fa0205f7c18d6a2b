// Reads cells as numbers, with one decimal mark. A cell that could be read two ways is a fault.
import { EITHER_WAY, isMissing, markOf, numberParts, PLAIN_NUMBER } from "./spelling.js";

/** @typedef {"text" | "exponent" | "ambiguous" | "otherMark" | "longInteger"} NumberFault */

/**
 * The first number that can have only one mark settles it; 1.234 and 1,234 settle nothing.
 * @param {import("./table.js").Table} table
 * @param {number[]} scored
 * @param {number[]} others the further columns that are read
 * @returns {{mark: string, isSettled: boolean}} otherwise it is the usual one, or "" if in doubt
 */
export function decimalMarkOf({ rows, separator, usualMark, isNonmem }, scored, others) {
  const columns = [...scored, ...others];
  let mayGroup = false; // beside 987, 1.020 may well count thousands
  for (const row of rows)
    for (const j of columns) {
      const mark = /[.,]/.test(row[j]) && markOf(row[j]);
      if (mark) return { mark, isSettled: true };
      mayGroup ||= scored.includes(j) && /^\s*[+-]?[1-9]\d{0,2}\s*$/.test(row[j]);
    }
  return { mark: mayGroup && separator !== "," && !isNonmem ? "" : usualMark, isSettled: false };
}

/**
 * @param {string} raw
 * @param {string} mark
 * @param {{isSettled: boolean, isFortran: boolean}} file beside a settled mark, the other groups
 * @returns {number | NumberFault} NaN for a missing value
 */
export function numberOf(raw, mark, { isSettled, isFortran }) {
  if (mark && raw.length < 16 && PLAIN_NUMBER.test(raw) && !raw.includes(mark === "." ? "," : "."))
    return Number(raw.replace(",", ".")); // as most cells are
  const cell = raw.trim();
  const parts = numberParts(cell);
  if (/^[+-]?inf(inity)?$/i.test(cell)) return cell[0] === "-" ? -Infinity : Infinity;
  if (!parts) return isMissing(cell) ? NaN : "text";
  if (parts.bare && !isFortran) return "exponent";
  const whole = String(parts.whole).replace(/[^\d+-]/g, "");
  const [fraction, exponent] = [parts.fraction ?? "", parts.exponent ?? parts.bare];
  if (EITHER_WAY.test(cell) && parts.mark !== mark)
    return isSettled ? Number(whole + fraction) : "ambiguous";
  if ((markOf(cell) || mark) !== mark) return "otherMark";
  const value = Number(`${whole}.${fraction}0e${exponent ?? 0}`);
  const isInteger = !parts.mark && !exponent && Number.isFinite(value);
  return isInteger && BigInt(value) !== BigInt(whole) ? "longInteger" : value;
}
