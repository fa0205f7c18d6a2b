// Scores of data that comes in pieces.
import { checkOptionNames, checkSurplus } from "./arguments.js";
import {
  bytesAt,
  c,
  call,
  context,
  copyOfBytes,
  create,
  out,
  reserve,
  using,
  withMemory,
} from "./core.js";
import { inputOf } from "./input.js";
import { METRIC_OPTIONS, withConfig } from "./options.js";
import { allCellsOf, cellOf, takeTable } from "./results.js";
import { ROW_OPTIONS } from "./score.js";
import { callWith } from "./transfer.js";

/** @import { Values } from "./columns.js" */
/** @import { Prediction } from "./predictions.js" */
/** @import { Scores } from "./results.js" */

/** @param {number} handle */
export function stored(handle) {
  const size = create(c.n4m_stats_accumulator_to_bytes, handle, 0, 0);
  return withMemory(() => {
    const buffer = reserve(size);
    create(c.n4m_stats_accumulator_to_bytes, handle, buffer, size);
    return bytesAt(buffer, size).slice();
  });
}

/**
 * @template T
 * @param {Uint8Array} state
 * @param {(handle: number) => T} use
 */
function opened(state, use) {
  const handle = withMemory(() =>
    create(c.n4m_stats_accumulator_from_bytes, copyOfBytes(state), state.length),
  );
  return using(handle, c.n4m_stats_accumulator_destroy, use);
}

/**
 * Exact running sums: however rows are split, ordered and merged, the result is that of `score`.
 * A call that throws changes nothing, and there is nothing to free. For batches of several
 * columns, `T` is `number[]`.
 * @example
 * const sums = new Accumulator({ metrics: "mae" }).update([1, 2], [2, 3]).update([5], [9]);
 * console.log(Accumulator.fromBytes(sums.toBytes()).merge(sums).result().mae); // 2
 * @template {number | number[]} [T=number]
 */
export class Accumulator {
  /** The stored bytes, which the garbage collector owns. @type {Uint8Array} */
  #state;
  /** The same before any rows, if they are known. @type {Uint8Array | undefined} */
  #empty;

  /** @param {import("./options.js").MetricOptions} [options] "all" means all that can stream */
  constructor(options = {}) {
    checkSurplus("Accumulator", 1, () => arguments);
    checkOptionNames(options, METRIC_OPTIONS);
    const handle = withConfig(options, (config) =>
      create(c.n4m_stats_accumulator_create, config.handle),
    );
    this.#state = this.#empty = using(handle, c.n4m_stats_accumulator_destroy, stored);
  }

  #newBatch() {
    return opened(this.#state, (handle) => create(c.n4m_stats_accumulator_create_like, handle));
  }

  /**
   * Adds a batch of rows, and returns this accumulator. Give weights or a reference with every batch
   * or with none. Each `yTrain` adds a training series.
   * @param {Values | null} yTrue
   * @param {Values | Prediction} yPred
   * @param {import("./score.js").RowOptions} [options]
   */
  update(yTrue, yPred, options = {}) {
    checkSurplus("update", 3, () => arguments);
    checkOptionNames(options, ROW_OPTIONS);
    const input = inputOf(yTrue, yPred, options);
    // The batch is summed apart, since reading it may run code that changes this accumulator.
    const batch = this.#newBatch();
    return using(batch, c.n4m_stats_accumulator_destroy, () => {
      callWith(
        input,
        (rows) => c.n4m_stats_accumulator_update(context, batch, rows),
        () => {},
      );
      return this.#add(batch);
    });
  }

  /** @param {number} other */
  #add(other) {
    this.#state = opened(this.#state, (handle) => {
      call(c.n4m_stats_accumulator_merge, handle, other);
      return stored(handle);
    });
    return this;
  }

  /**
   * Adds the rows of another with the same options into this one, and returns this one.
   * @param {Accumulator<T>} other
   */
  merge(other) {
    checkSurplus("merge", 1, () => arguments);
    if (!(other instanceof Accumulator))
      throw new TypeError("other must be an Accumulator; Accumulator.fromBytes opens stored bytes");
    return opened(other.#state, (more) => this.#add(more));
  }

  /** Forgets all rows and any training series, and returns this accumulator. */
  reset() {
    checkSurplus("reset", 0, () => arguments);
    this.#state = this.#empty ?? using(this.#newBatch(), c.n4m_stats_accumulator_destroy, stored);
    return this;
  }

  /** Returns the scores of the rows so far: numbers for one column, and arrays for several. */
  result() {
    checkSurplus("result", 0, () => arguments);
    opened(this.#state, (sums) => call(c.n4m_stats_accumulator_result, sums, out));
    const table = takeTable();
    return /** @type {Scores<T>} */ (table.size > 1 ? allCellsOf(table) : cellOf(table, 0));
  }

  /**
   * Returns the state, which every later release reads, in any language and on any machine.
   * @returns {Uint8Array}
   */
  toBytes() {
    checkSurplus("toBytes", 0, () => arguments);
    return this.#state.slice();
  }

  /**
   * Returns the accumulator whose `toBytes` gave these. The bytes need not be trusted.
   * @param {Uint8Array | ArrayBuffer} bytes
   */
  static fromBytes(bytes) {
    checkSurplus("fromBytes", 1, () => arguments);
    if (!ArrayBuffer.isView(bytes) && typeof bytes?.byteLength !== "number")
      throw new TypeError("bytes must be a Uint8Array or an ArrayBuffer");
    const accumulator = new Accumulator();
    const view = ArrayBuffer.isView(bytes)
      ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
      : new Uint8Array(bytes);
    accumulator.#state = opened(view, stored);
    accumulator.#empty = undefined;
    return accumulator;
  }
}
