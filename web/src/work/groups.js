// Numbers the groups in the order in which they are shown.

/**
 * @typedef {object} Groups
 * @property {(string | null)[]} labels in order; null is the group of rows without a label
 * @property {Int32Array} codes of each row, a place in `labels`
 */

/**
 * By value where all labels are numbers, and otherwise as text.
 * @param {(string | null)[]} column
 * @param {boolean} isNatural whether S2 comes before S10, which in the command it does not
 * @returns {Groups}
 */
export function groupsOf(column, isNatural) {
  const texts = [...new Set(column)].filter((label) => label !== null);
  const values = texts.map((label) => Number(label.replace(",", ".")));
  const keys = values.some(Number.isNaN)
    ? texts.map((label) =>
        label.replace(/\d+/g, (digits) => digits.padStart(isNatural ? 20 : 0, "0")),
      )
    : values;
  const order = [...texts.keys()].sort(
    (i, j) => compare(keys[i], keys[j]) || compare(texts[i], texts[j]),
  );
  const labels = [...order.map((i) => texts[i]), ...(column.includes(null) ? [null] : [])];
  const codes = new Map(labels.map((label, code) => [label, code]));
  return { labels, codes: Int32Array.from(column, (label) => codes.get(label) ?? 0) };
}

/** @type {(a: string | number, b: string | number) => number} */
const compare = (a, b) => Number(a > b) - Number(a < b);

/** A row without a label has a missing value. @param {(string | null)[]} column */
export function clusterCodes(column) {
  const codes = new Map(column.map((label, row) => [label, label === null ? NaN : row]));
  return Float64Array.from(column, (label) => codes.get(label) ?? NaN);
}

/** NONMEM writes subject 1 as 1.0000E+00. @param {string} label */
export const plainLabel = (label) =>
  /^-?\d\.\d{1,14}E[+-]\d\d$/.test(label) ? String(Number(label)) : label;

/** @type {(groups: Groups, code: number) => string} */
export const groupName = ({ labels }, code) => plainLabel(labels[code] ?? "NA");
