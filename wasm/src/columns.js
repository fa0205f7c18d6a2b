// The caller's arrays as columns of numbers. No value is coerced or changed.

/**
 * `null`, `undefined` and NaN are missing.
 * @typedef {readonly (number | bigint | null | undefined)[] | Float64Array | Float32Array
 *   | Int8Array | Int16Array | Int32Array | BigInt64Array | Uint8Array | Uint8ClampedArray
 *   | Uint16Array | Uint32Array | BigUint64Array} Numbers
 */
/** One column of numbers, or an array of rows. @typedef {Numbers | readonly Numbers[]} Values */

/**
 * Reading may run the caller's getters, which may do anything, and so it touches no shared memory.
 * What it returns is good until the column is read again.
 * @typedef {(start: number, count: number) => ArrayLike<number>} Column
 */
/**
 * @typedef {object} Argument
 * @property {string} name
 * @property {string[]} [names] of its columns
 * @property {number} length
 * @property {Column[]} columns
 * @property {Members[]} [members] of each column, which then gives so many numbers for each row
 * @property {Argument} [upper] the bounds above it
 */
/** @typedef {{count: number, levels?: ArrayLike<number>}} Members */

/** @type {(value: unknown) => value is ArrayLike<unknown>} */
export const isArray = (value) =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

/** @type {(values: unknown) => values is ArrayLike<unknown>[]} */
export const isTable = (values) => Array.isArray(values) && isArray(values[0]);

/** @typedef {(item: unknown, name: string, row: number, wanted?: string) => number} Conversion */

/** Short, so that it is inlined. @type {Conversion} */
export const toDouble = (item, name, row, wanted) =>
  typeof item === "number" ? item : fromOther(item, name, row, wanted);

/** @type {Conversion} */
function fromOther(item, name, row, wanted = "numbers") {
  if (item === null || item === undefined) return NaN;
  if (typeof item !== "bigint") {
    const what = typeof item === "string" ? `the text ${JSON.stringify(item)}` : typeof item;
    throw new TypeError(`${name} has ${what} at row ${row}; give ${wanted}, or null for missing`);
  }
  const double = Number(item);
  if (Number.isFinite(double) && BigInt(double) === item) return double;
  throw new RangeError(`${name} has ${item} at row ${row}, which a double cannot hold exactly`);
}

/** @param {string} name */
export const changed = (name) => new RangeError(`${name} changed its length while it was read`);

/** @typedef {(numbers: Float64Array, start: number) => void} Filling */

/** @type {(values: ArrayLike<unknown>, name: string, fill: Filling) => Column} */
function columnOfItems(values, name, fill) {
  const { length } = values;
  /** A new array for each block would cost more than filling it. @type {Float64Array | undefined} */
  let numbers;
  return (start, count) => {
    if (numbers?.length !== count) numbers = new Float64Array(count);
    fill(numbers, start);
    if (values.length !== length) throw changed(name);
    return numbers;
  };
}

/**
 * Four at a time, since the engine checks both arrays anew in each round of a loop.
 * @type {(numbers: Float64Array, start: number, values: ArrayLike<unknown>, name: string) => void}
 */
function fillFrom(numbers, start, values, name) {
  const count = numbers.length;
  let i = 0;
  for (let row = start; i + 4 <= count; i += 4, row += 4) {
    numbers[i] = toDouble(values[row], name, row);
    numbers[i + 1] = toDouble(values[row + 1], name, row + 1);
    numbers[i + 2] = toDouble(values[row + 2], name, row + 2);
    numbers[i + 3] = toDouble(values[row + 3], name, row + 3);
  }
  for (; i < count; i++) numbers[i] = toDouble(values[start + i], name, start + i);
}

/** @type {(values: unknown, name: string) => Argument} */
export function vectorOf(values, name) {
  if (!isArray(values)) throw new TypeError(`${name} must be an array or a typed array of numbers`);
  const typed = /** @type {Float64Array} */ (values);
  /** @type {Column} */
  const column =
    Array.isArray(values) || typeof values[0] === "bigint"
      ? columnOfItems(values, name, (numbers, start) => fillFrom(numbers, start, values, name))
      : (start, count) =>
          !start && count === typed.length ? typed : typed.subarray(start, start + count);
  return { name, length: values.length, columns: [column] };
}

/** @type {(rows: ArrayLike<unknown>[], name: string) => number} */
export function widthOf(rows, name) {
  const width = rows[0].length;
  const ragged = rows.findIndex((row) => !isArray(row) || row.length !== width || !width);
  if (ragged >= 0)
    throw new RangeError(`${name} must have rows of one length, not 0; row ${ragged} has not`);
  return width;
}

/** @type {(values: unknown, name: string) => Argument} */
export function argumentOf(values, name) {
  if (!isTable(values)) return vectorOf(values, name);
  const width = widthOf(values, name);
  const columns = Array.from({ length: width }, (_, j) =>
    columnOfItems(values, name, (numbers, start) => {
      for (let row = start; row < start + numbers.length; row++) {
        if (values[row]?.length !== width) throw changed(name);
        numbers[row - start] = toDouble(values[row][j], name, row);
      }
    }),
  );
  return { name, length: values.length, columns };
}

/** @type {(value: number, name: string, length: number) => Argument} */
export const constant = (value, name, length) => ({
  name,
  length,
  columns: [(_, count) => new Float64Array(count).fill(value)],
});
