// The caller's arrays as columns of numbers, lined up. No value is coerced or changed.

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
 * @typedef {{name: string, names?: string[], length: number, columns: Column[]}} Argument
 */

/**
 * Each argument has `width` columns, or one that serves all.
 * @typedef {object} Input
 * @property {number} length
 * @property {number} width
 * @property {(Argument | undefined)[]} arrays in the order of ROLES in transfer.js
 * @property {Argument} [training] the one of them that has a length of its own
 * @property {import("./keys.js").Groups} [groups]
 * @property {boolean} [isResampled]
 */

/** @type {(value: unknown) => value is ArrayLike<unknown>} */
export const isArray = (value) =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

/** @type {(values: unknown) => values is ArrayLike<unknown>[]} */
export const isTable = (values) => Array.isArray(values) && isArray(values[0]);

/** Short, so that it is inlined. @type {(item: unknown, name: string, row: number) => number} */
const toDouble = (item, name, row) =>
  typeof item === "number" ? item : fromOther(item, name, row);

/** @type {(item: unknown, name: string, row: number) => number} */
function fromOther(item, name, row) {
  if (item === null || item === undefined) return NaN;
  if (typeof item !== "bigint") {
    const what = typeof item === "string" ? `the text ${JSON.stringify(item)}` : typeof item;
    throw new TypeError(`${name} has ${what} at row ${row}; give numbers, or null for missing`);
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

/** @type {(values: unknown, name: string) => Argument} */
export function argumentOf(values, name) {
  if (!isTable(values)) return vectorOf(values, name);
  const width = values[0].length;
  const ragged = values.findIndex((row) => !isArray(row) || row.length !== width || !width);
  if (ragged >= 0)
    throw new RangeError(`${name} must have rows of one length, not 0; row ${ragged} has not`);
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

/** @type {(values: unknown, name: string) => Argument | undefined} */
const ifGiven = (values, name) => (values == null ? undefined : argumentOf(values, name));

/** @type {(value: number, name: string, length: number) => Argument} */
export const constant = (value, name, length) => ({
  name,
  length,
  columns: [(_, count) => new Float64Array(count).fill(value)],
});

/**
 * @param {Argument} truth
 * @param {Argument} prediction
 * @param {{weights?: unknown, reference?: unknown, yTrain?: unknown}} [optional]
 * @param {Argument} [upper]
 * @returns {Input}
 */
export function lineUp(truth, prediction, { weights, reference, yTrain } = {}, upper) {
  const { length } = truth;
  const width = prediction.columns.length;
  const training = ifGiven(yTrain, "yTrain");
  const arrays = [
    truth,
    prediction,
    ifGiven(weights, "weights"),
    typeof reference === "number"
      ? constant(reference, "reference", length)
      : ifGiven(reference, "reference"),
    upper,
    training,
  ];
  for (const other of arrays) {
    if (!other) continue;
    if (other !== training && other.length !== length)
      throw new RangeError(
        `${truth.name} and ${other.name} must have the same length, ` +
          `not ${length} and ${other.length}`,
      );
    if (other.columns.length !== width && other.columns.length !== 1)
      throw new RangeError(
        `${other.name} has ${other.columns.length} columns, but ${prediction.name} has ${width}`,
      );
  }
  return { length, width, arrays, training };
}

/**
 * @param {unknown} yTrue
 * @param {unknown} yPred
 * @param {Parameters<typeof lineUp>[2]} [optional]
 */
export function inputOf(yTrue, yPred, optional) {
  const truth = argumentOf(yTrue, "yTrue");
  const prediction = argumentOf(yPred, "yPred");
  const width = prediction.columns.length;
  if (width > 1 && width === truth.length && width !== prediction.length && !isTable(yTrue))
    throw new RangeError(
      `yTrue and yPred must have the same length, not ${width} and ${prediction.length}; if ` +
        "yPred lists candidates, transpose it, or give them by name to scoreModels",
    );
  const input = lineUp(truth, prediction, optional);
  for (const name of /** @type {const} */ (["reference", "yTrain"]))
    if (truth.columns.length > 1 && isArray(optional?.[name]) && !isTable(optional?.[name]))
      throw new RangeError(`yTrue has several columns, so ${name} must be an array of rows too`);
  if (input.width > 1 && input.width === input.length && !isTable(yTrue))
    throw new RangeError(
      "yPred is square, so it could hold rows or candidates. If it holds rows, give yTrue as " +
        "rows too: Array.from(yTrue, (y) => [y])",
    );
  return input;
}

/**
 * Several predictions of one truth, each with a name of its own.
 * @param {unknown} yTrue
 * @param {Argument[]} predictions
 * @param {Parameters<typeof lineUp>[2]} optional
 */
export function sideBySide(yTrue, predictions, optional) {
  const truth = vectorOf(yTrue, "yTrue");
  for (const prediction of predictions) checkNotEmpty(lineUp(truth, prediction));
  const columns = predictions.flatMap((prediction) => prediction.columns);
  const names = predictions.map(({ name }) => name);
  return lineUp(truth, { name: "yPred", names, length: truth.length, columns }, optional);
}

/** @type {(input: Input, taker: string) => Input} */
export function oneColumn(input, taker) {
  if (input.width > 1) throw new RangeError(`${taker} takes one column, not ${input.width}`);
  return input;
}

/** @param {Input} input */
export function checkNotEmpty({ length, arrays }) {
  if (!length) throw new RangeError(`${arrays[0]?.name} is empty; there are no rows to score`);
}
