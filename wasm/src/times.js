// Turns times into the numbers that C takes: for dates, the seconds since 1970.
import { isArray, toDouble } from "./columns.js";

/**
 * Numbers, or Dates. NaN, `null`, `undefined` and an invalid Date are missing.
 * @typedef {ArrayLike<number | bigint | Date | null | undefined>} Times
 */

/** @type {(times: Times, name: string, length: number) => {values: Float64Array, areDates: boolean}} */
export function timesOf(times, name, length) {
  if (!isArray(times) || times.length !== length)
    throw new RangeError(`${name} must be an array with a time for each of the ${length} rows`);
  const values = new Float64Array(length);
  let areDates;
  for (let row = 0; row < length; row++) {
    const time = times[row];
    const isDate = time instanceof Date;
    values[row] = isDate ? time.getTime() / 1000 : toDouble(time, name, row, "numbers or Dates");
    if (!Number.isNaN(values[row]) && isDate !== (areDates ??= isDate))
      throw new TypeError(`${name} mixes numbers and Dates at row ${row}; give one kind`);
  }
  return { values, areDates: Boolean(areDates) };
}
