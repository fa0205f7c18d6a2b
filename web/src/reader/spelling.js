// How numbers, missing values and names are written. The word lists are the Python reader's.
import WORDS from "../../../python/n4m/_shared/files/words.json" with { type: "json" };

export { WORDS };

/** @typedef {string[]} Row */

// Fortran writes D for E, and no letter at all before an exponent of three digits.
const NUMBER = new RegExp(
  String.raw`^(?=[+-]?[.,]?\d)(?<whole>[+-]?(?:\d*|[1-9]\d{0,2}` +
    String.raw`(?<group>[.,' \u00a0\u202f\u2019])\d{3}(?:\k<group>\d{3})*))` +
    String.raw`(?:(?<mark>[.,])(?<fraction>\d*))?` +
    String.raw`(?:[eEdD](?<exponent>[+-]?\d+)|(?<=[.,]\d{3,})(?<bare>[+-][1-3]\d\d))?$`,
);
export const PLAIN_NUMBER = /^-?\d+([.,]\d*)?$/; // as most are
export const EITHER_WAY = /^[+\u2212-]?[1-9]\d{0,2}[.,]\d{3}$/;

/** @type {(cell: string) => Record<string, string | undefined> | undefined} */
export function numberParts(cell) {
  const parts = NUMBER.exec(cell.trim().replace("\u2212", "-"))?.groups;
  return parts?.mark && parts.mark === parts.group ? undefined : parts;
}

/** @param {string} cell */
export const isNumber = (cell) => PLAIN_NUMBER.test(cell) || !!numberParts(cell);

/**
 * The decimal mark that this cell can only have.
 * @param {string} cell
 */
export function markOf(cell) {
  const parts = numberParts(cell);
  if (!parts || EITHER_WAY.test(cell.trim())) return "";
  return parts.mark ?? { ".": ",", ",": "." }[parts.group ?? ""] ?? "";
}

/** @param {string} cell */
export const isFilled = (cell) => cell.trim() !== "";

/** @param {string} cell */
export const isMissing = (cell) => WORDS.missing.includes(cell.trim().toUpperCase());

/** @param {string} cell */
export const isWord = (cell) => !isNumber(cell) && !isMissing(cell);

/** @param {Row} row */
export const isComment = ([first]) => first === "#" || first.startsWith("# ");

/** @param {Row} row */
export const isNonmemTitle = (row) => row.slice(0, 2).join(" ").trimStart().startsWith("TABLE NO.");

/**
 * Nobody can see padding, that a space does not break, or how an accent is stored.
 * @param {string} cell
 */
export const labelOf = (cell) => cell.normalize("NFC").replaceAll("\u00a0", " ").trim();

/** Without letter case and padding, or a leading #, as in #ID. @param {string} name */
export const folded = (name) =>
  name.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ").replace(/^#/, "");

/** @param {string} cell */
export const quoted = (cell) => `“${cell.length <= 60 ? cell : `${cell.slice(0, 57)}...`}”`;

/** @type {<T>(items: T[], test: (item: T) => boolean) => number} */
export const count = (items, test) => items.filter(test).length;
