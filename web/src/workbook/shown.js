// The values of a sheet as text, spelt as the command spells them.

/** @typedef {string | number | boolean | Date | null | undefined} Value */

/** @param {number} x */
function shownNumber(x) {
  if (Number.isSafeInteger(x) || (Math.abs(x) >= 1e-4 && !Number.isInteger(x))) return String(x);
  return x.toExponential().replace(/(?<=e.)\d$/, "0$&");
}

/** By ISO 8601. A time without a date lies before 1900. @param {Date} date */
function shownDate(date) {
  // The library rounds down to a millisecond, which can be one short of a whole second.
  const time = (date.getTime() + 1) % 1000 ? date.getTime() : date.getTime() + 1;
  const text = new Date(time).toISOString().replace("Z", "000").replace(".000000", "");
  return text.startsWith("1899-12-30") ? text.slice(11) : text.replace("T00:00:00", "");
}

/** @param {Value} value */
export function shown(value) {
  if (typeof value === "number") return shownNumber(value);
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  return value instanceof Date ? shownDate(value) : (value ?? "");
}
