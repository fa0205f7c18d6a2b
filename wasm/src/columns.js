// Reads the caller's arrays into WebAssembly memory. No value is coerced or changed.
import { allocate, c, doublesAt, using } from "./core.js";

/**
 * `null`, `undefined` and NaN are missing.
 * @typedef {readonly (number | bigint | null | undefined)[] | Float64Array | Float32Array
 *   | Int8Array | Int16Array | Int32Array | BigInt64Array | Uint8Array | Uint8ClampedArray
 *   | Uint16Array | Uint32Array | BigUint64Array} Numbers
 */

/**
 * @typedef {object} Column
 * @property {string} name
 * @property {number} length
 * @property {(target: Float64Array, start: number) => void} copy fills the target, from a row on
 */

/**
 * The truth, the prediction and, where given, the weights and the reference.
 * @typedef {[Column, Column, Column?, Column?]} Columns
 */

/** Copying through a window that stays in the cache is faster than copying whole arrays. */
export const WINDOW_ROWS = 4096;
const window = [0, 1, 2, 3].map(() => allocate(8 * WINDOW_ROWS));

/** @type {(value: unknown) => value is ArrayLike<unknown>} */
export const isArray = (value) =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

/**
 * @param {unknown} item
 * @param {string} name
 * @param {number} row
 */
function toDouble(item, name, row) {
  if (typeof item === "number") return item;
  if (item === null || item === undefined) return NaN;
  if (typeof item !== "bigint") {
    const what = typeof item === "string" ? `the text ${JSON.stringify(item)}` : typeof item;
    throw new TypeError(`${name} has ${what} at row ${row}; give numbers, or null for missing`);
  }
  const double = Number(item);
  if (Number.isFinite(double) && BigInt(double) === item) return double;
  throw new RangeError(`${name} has ${item} at row ${row}, which a double cannot hold exactly`);
}

/**
 * @param {string} name
 * @param {number} length
 * @param {(row: number) => unknown} itemAt
 * @returns {Column}
 */
function columnOfItems(name, length, itemAt) {
  return {
    name,
    length,
    copy(target, start) {
      for (let i = 0; i < target.length; i++)
        target[i] = toDouble(itemAt(start + i), name, start + i);
    },
  };
}

/**
 * @param {unknown} values
 * @param {string} name
 * @returns {Column}
 */
export function columnOf(values, name) {
  if (!isArray(values)) throw new TypeError(`${name} must be an array or a typed array of numbers`);
  if (Array.isArray(values) || typeof values[0] === "bigint")
    return columnOfItems(name, values.length, (row) => values[row]);
  const typed = /** @type {Float64Array} */ (values);
  return {
    name,
    length: typed.length,
    copy: (target, start) => target.set(typed.subarray(start, start + target.length)),
  };
}

/** @type {(values: unknown) => values is ArrayLike<unknown>[]} */
export const isTable = (values) => Array.isArray(values) && isArray(values[0]);

/**
 * @param {unknown} values a vector, or an array of rows
 * @param {string} name
 */
function columnsOf(values, name) {
  if (!isTable(values)) return [columnOf(values, name)];
  const width = values[0].length;
  const ragged = values.findIndex((row) => !isArray(row) || row.length !== width || !width);
  if (ragged >= 0)
    throw new RangeError(`${name} must have rows of one length, not 0; row ${ragged} has not`);
  return Array.from({ length: width }, (_, j) =>
    columnOfItems(name, values.length, (row) => values[row][j]),
  );
}

/** @param {Columns} columns */
export function checkLengths(columns) {
  const [first] = columns;
  for (const other of columns)
    if (other && other.length !== first.length)
      throw new RangeError(
        `${first.name} and ${other.name} must have the same length, ` +
          `not ${first.length} and ${other.length}`,
      );
  return columns;
}

/**
 * Lines up the arguments of a call, column by column.
 * @param {unknown} yTrue
 * @param {unknown} yPred
 * @param {{weights?: unknown, reference?: unknown}} optional
 * @returns {Columns[]}
 */
export function lineUp(yTrue, yPred, { weights, reference }) {
  const y = columnsOf(yTrue, "yTrue");
  const p = columnsOf(yPred, "yPred");
  const w = weights == null ? undefined : columnsOf(weights, "weights");
  const r = reference == null ? undefined : columnsOf(reference, "reference");
  for (const other of [p, w?.length === 1 ? undefined : w, r])
    if (other && other.length !== y.length)
      throw new RangeError(
        `yTrue has ${y.length} column(s), but ${other[0].name} has ${other.length}; ` +
          "nothing is broadcast",
      );
  return y.map((truth, j) => checkLengths([truth, p[j], w?.[j] ?? w?.[0], r?.[j]]));
}

/**
 * @param {Columns[]} all
 * @param {string} taker
 */
export function onlyColumn(all, taker) {
  if (all.length > 1) throw new RangeError(`${taker} takes one column, not ${all.length}`);
  return all[0];
}

/** @param {Columns} columns */
export function checkNotEmpty([first]) {
  if (!first.length) throw new RangeError(`${first.name} is empty; there are no rows to score`);
}

/**
 * Copies rows to these addresses, and returns those in use; the others are 0.
 * @param {Columns} columns
 * @param {number[]} addresses
 * @param {number} start
 * @param {number} count
 */
function copyIn(columns, addresses, start, count) {
  return addresses.map((address, i) => {
    columns[i]?.copy(doublesAt(address, count), start);
    return columns[i] ? address : 0;
  });
}

/**
 * Hands over all rows in fixed memory, each window as a n4m_stats_input_t and as bare arrays.
 * @param {Columns} columns
 * @param {(input: number, count: number, addresses: number[]) => void} take
 */
export function forEachWindow(columns, take) {
  for (let start = 0; start < columns[0].length; start += WINDOW_ROWS) {
    const count = Math.min(WINDOW_ROWS, columns[0].length - start);
    const addresses = copyIn(columns, window, start, count);
    take(c.glue_input(count, start, ...addresses, 0, 0), count, addresses);
  }
}

/**
 * Hands over all rows at once, as a n4m_stats_input_t.
 * @template T
 * @param {Columns} columns
 * @param {(input: number) => T} take
 * @param {number} [codes] the address of group codes
 * @param {number} [nGroups]
 */
export function withAllRows(columns, take, codes = 0, nGroups = 0) {
  const n = columns[0].length;
  /** @param {number[]} addresses */
  const copyAndTake = (addresses) =>
    take(c.glue_input(n, 0, ...copyIn(columns, addresses, 0, n), codes, nGroups));
  if (n <= WINDOW_ROWS) return copyAndTake(window);
  const given = columns.filter(Boolean);
  return using(allocate(8 * n * given.length), c.free, (start) =>
    copyAndTake(window.map((_, i) => start + 8 * n * given.indexOf(columns[i]))),
  );
}
