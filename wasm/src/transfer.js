// Describes an input to C: the one way that rows take.
import { callbacks, rethrow } from "./callbacks.js";
import { changed } from "./columns.js";
import { c, doubles, failure, ints, reserve, withMemory } from "./core.js";

/** @import { Argument, Column } from "./columns.js" */
/** @import { Input } from "./input.js" */
/** @import { Groups } from "./series.js" */

/** C fetches longer columns a block at a time, which is faster and keeps memory flat. */
export const SHORT_ROWS = 4096;

/** What C calls the arguments of `Input.arrays`, in the order of glue_array. */
const ROLES = ["y_true", "y_pred", "weights", "reference", "y_upper", "y_train"];

const [INPUT_SIZE, FETCHER_SIZE] = [c.glue_input_size(), c.glue_fetcher_size()];

/** @type {(name: string, column: Column, start: number, count: number, to: number, width?: number) => void} */
function copy(name, column, start, count, to, width = 1) {
  const numbers = column(start, count); // first, since it may make the memory grow
  if (numbers.length !== count * width) throw changed(name);
  doubles.set(numbers, to / 8);
}

/**
 * Reserves a copy of some rows of one column, and returns its address.
 * @type {(argument: Argument, start?: number, count?: number) => number}
 */
export function copyOfColumn({ name, columns, length }, start = 0, count = length) {
  const address = reserve(8 * count);
  copy(name, columns[0], start, count, address);
  return address;
}

/**
 * Reserves a copy, and returns its address; 0 for no codes.
 * @param {Int32Array} [codes]
 */
export function copyOfCodes(codes) {
  if (!codes) return 0;
  const address = reserve(4 * codes.length);
  ints.set(codes, address / 4);
  return address;
}

/**
 * Likewise.
 * @param {ArrayLike<number>} [numbers]
 */
export function copyOfDoubles(numbers) {
  if (!numbers) return 0;
  const address = reserve(8 * numbers.length);
  doubles.set(numbers, address / 8);
  return address;
}

/** @type {(name: string, column: Column) => number} */
const fetcherOf = (name, column) =>
  callbacks.push((start, count, to) => copy(name, column, start, count, to)) - 1;

/** @type {(described: number, role: number, argument: Argument, isFetched: boolean) => void} */
function describeArray(described, role, { name, length, columns }, isFetched) {
  const stride = isFetched ? FETCHER_SIZE : 8 * length;
  const data = reserve(stride * columns.length);
  for (let j = 0; j < columns.length; j++)
    if (isFetched) c.glue_fetcher(data + j * stride, fetcherOf(name, columns[j]));
    else copy(name, columns[j], 0, length, data + j * stride);
  c.glue_array(described, role, data, columns.length > 1 ? stride : 0, Number(isFetched));
}

/**
 * Members are copied whole, since C reads them only a few rows at a time.
 * @type {(described: number, argument: Argument) => void}
 */
function describeForecasts(described, { name, length, columns, members = [] }) {
  const forecasts = reserve(c.glue_forecast_size() * members.length);
  members.forEach(({ count, levels }, j) => {
    const [rows, views] = [reserve(8 * count * length), reserve(c.glue_array_size() * count)];
    const step = Math.ceil(SHORT_ROWS / count);
    for (let start = 0; start < length; start += step)
      copy(
        name,
        columns[j],
        start,
        Math.min(step, length - start),
        rows + 8 * count * start,
        count,
      );
    c.glue_forecast(described, forecasts, views, count, rows, copyOfDoubles(levels));
  });
}

/** @type {(described: number, groups: Groups) => void} */
function describeGroups(described, { codes, trainCodes, size, series }) {
  c.glue_groups(described, copyOfCodes(codes), copyOfCodes(trainCodes), size);
  if (!series) return;
  const { means, nMeans = 0, units, histories, nHistories = 0, times, cutoffs } = series;
  c.glue_series(
    described,
    reserve(c.glue_series_size()),
    copyOfCodes(means),
    nMeans,
    copyOfCodes(units),
    copyOfCodes(histories),
    nHistories,
    copyOfDoubles(times?.values),
    times?.areDates ? 1 : 0,
    copyOfDoubles(cutoffs),
  );
}

/** @param {Input} input */
function describe({ length, width, arrays, training, groups, isResampled }) {
  const described = reserve(INPUT_SIZE);
  const isReadInOrder = !groups && !isResampled;
  c.glue_input(described, length, width, training?.length ?? 0);
  for (let role = 0; role < arrays.length; role++) {
    const argument = arrays[role];
    if (argument?.members) describeForecasts(described, argument);
    else if (argument)
      describeArray(described, role, argument, isReadInOrder && argument.length > SHORT_ROWS);
  }
  if (groups) describeGroups(described, groups);
  return described;
}

/**
 * Calls C with an input, and throws its errors in the caller's names.
 * @template T
 * @param {Input} input
 * @param {(described: number) => number} run gets a n4m_stats_input_t, and returns a status
 * @param {() => T} collect takes what C has handed over, if it succeeded
 */
export function callWith(input, run, collect) {
  return withMemory(() => {
    const status = run(describe(input));
    const collected = status ? undefined : collect();
    rethrow();
    if (status) throw failure(status, (role) => input.arrays[ROLES.indexOf(role)]);
    return /** @type {T} */ (collected);
  });
}
