// The WebAssembly module and its memory.
import binary from "../dist/binary.js";
import { callBack, callbacks } from "./callbacks.js";
import { decoded } from "./encoding.js";
import { N4mError } from "./errors.js";

/** Views of all memory, renewed when it grows. Keep no copy of them. @type {Float64Array} */
export let doubles;
/** @type {Int32Array} */
export let ints;

function renewViews() {
  [doubles, ints] = [new Float64Array(memory.buffer), new Int32Array(memory.buffer)];
}

/** @type {Record<string, (...values: number[]) => number | void>} */
const env = {
  emscripten_notify_memory_growth: renewViews,
  fetch_rows(callback, start, count, to) {
    if (!callBack(callback, start, count, to)) doublesAt(to, count).fill(Infinity);
  },
  report_progress: (callback, share) => (callBack(callback, share) ? 0 : 1),
};

// Not awaited: a top-level await makes a worker miss its first message, and breaks some bundlers.
const { exports } = new WebAssembly.Instance(new WebAssembly.Module(decoded(binary)), { env });
const memory = /** @type {WebAssembly.Memory} */ (exports.memory);

/** The C functions. An int64_t is a bigint. */
export const c = /** @type {Record<string, (...values: (number | bigint)[]) => number>} */ (
  exports
);
renewViews();
c._initialize();

const OUT_OF_MEMORY = 9;
const MAX_BYTES = 2 ** 31 - 1; // beyond it, a size would wrap and an address turn negative

/** @param {number} size */
function allocate(size) {
  const address = size <= MAX_BYTES ? c.malloc(size) : 0;
  if (!address) throw new N4mError("out of WebAssembly memory, which holds 2 GB", OUT_OF_MEMORY);
  return address;
}

const SCRATCH_BYTES = 2 ** 15;
const scratch = allocate(SCRATCH_BYTES);
let scratchUsed = 0;
/** What did not fit there. @type {number[]} */
const allocations = [];

/**
 * Returns the address of room that lasts until the innermost `withMemory` ends.
 * @param {number} size
 */
export function reserve(size) {
  const start = scratchUsed;
  if (start + size > SCRATCH_BYTES) return allocations[allocations.push(allocate(size)) - 1];
  scratchUsed += (size + 7) & ~7;
  return scratch + start;
}

/**
 * Releases the room and the callbacks that `use` took, and leaves those of outer calls.
 * @template T
 * @param {() => T} use
 */
export function withMemory(use) {
  const used = scratchUsed;
  const nAllocations = allocations.length;
  const nCallbacks = callbacks.length;
  try {
    return use();
  } finally {
    scratchUsed = used;
    while (allocations.length > nAllocations) c.free(allocations.pop() ?? 0);
    while (callbacks.length > nCallbacks) callbacks.pop();
  }
}

/** @type {(address: number, length?: number) => Uint8Array} */
export const bytesAt = (address, length) => new Uint8Array(memory.buffer, address, length);
/** @type {(address: number, length: number) => Int32Array} */
export const intsAt = (address, length) => new Int32Array(memory.buffer, address, length);
/** @type {(address: number, length: number) => BigInt64Array} */
export const longsAt = (address, length) => new BigInt64Array(memory.buffer, address, length);
/** @type {(address: number, length: number) => Float64Array} */
export const doublesAt = (address, length) => new Float64Array(memory.buffer, address, length);

const [decoder, encoder] = [new TextDecoder(), new TextEncoder()];

/** @param {number} address */
export function textAt(address) {
  const rest = bytesAt(address);
  return decoder.decode(rest.subarray(0, rest.indexOf(0)));
}

/** Where C functions put their results: room for four doubles. */
export const out = allocate(32);

/** The address of the object that C has just put there. */
export const handedOver = () => ints[out / 4];

c.n4m_context_create(out);
export const context = handedOver();

/** @param {string} name */
export const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

const ARGUMENTS = ["y_true", "y_pred", "y_train", "y_upper"];
const OPTIONS = ["nan_policy", "confidence_level", "n_resamples", "mean_over"];
/** @type {(ours: string, yours: string) => void} */
const spell = (ours, yours) =>
  withMemory(() => call(c.n4m_stats_set_spelling, copyOfText(ours), copyOfText(yours)));
for (const word of [...ARGUMENTS, ...OPTIONS, "score_interval"]) spell(word, camelCase(word));
spell("time", "trainTime"); // which C's advice means; `failure` names the times of the rows

/**
 * The last error of C. One about a value names the array in which the caller gave it.
 * @param {number} status
 * @param {(role: string) => {name: string, names?: string[]} | undefined} [givenAs]
 */
export function failure(status, givenAs) {
  const error = c.n4m_stats_last_error(context);
  // The fields of a n4m_stats_error_t.
  const [row, column, member, level] = [
    ...longsAt(error, 2),
    ...longsAt(error + 40, 1),
    ...doublesAt(error + 48, 1),
  ].map((x) => (Number(x) === -1 ? undefined : Number(x)));
  const [kind, role, problem, advice] = Array.from(intsAt(error + 16, 4), textAt);
  const given = problem || kind === "level" ? givenAs?.(role) : undefined;
  const argument = given?.names?.[column ?? 0] ?? given?.name ?? (camelCase(role) || undefined);
  let message = textAt(c.n4m_context_last_error(context));
  if (problem) {
    const where = { row, column: given?.names ? undefined : column };
    const place = Object.entries(level === undefined ? { ...where, member } : { ...where, level })
      .flatMap(([what, value]) => (value === undefined ? [] : `${what} ${value}`))
      .join(", ");
    message = `${argument} ${problem} at ${place}; ${advice}`;
  } else if (given && argument !== "yPred") message = `for ${argument}, ${message}`;
  return new N4mError(message, status, row, { kind, argument, column, member, level });
}

/**
 * Calls a C function that takes the context and returns a status.
 * @param {(...values: (number | bigint)[]) => number} cFunction
 * @param {...(number | bigint)} values
 */
export function call(cFunction, ...values) {
  const status = cFunction(context, ...values);
  if (status) throw failure(status);
}

/**
 * Calls one that hands over an object, and returns its address.
 * @param {(...values: (number | bigint)[]) => number} cFunction
 * @param {...(number | bigint)} values
 */
export function create(cFunction, ...values) {
  call(cFunction, ...values, out);
  return handedOver();
}

/**
 * Destroys an object of C however its use ends.
 * @template T
 * @param {number} address
 * @param {(address: number) => unknown} destroy
 * @param {(address: number) => T} use
 */
export function using(address, destroy, use) {
  try {
    return use(address);
  } finally {
    destroy(address);
  }
}

/**
 * Reserves a copy, and returns its address.
 * @param {Uint8Array} bytes
 */
export function copyOfBytes(bytes) {
  const address = reserve(bytes.length);
  bytesAt(address).set(bytes);
  return address;
}

/** @param {string} text */
export function copyOfText(text) {
  return copyOfBytes(encoder.encode(`${text.replaceAll("\0", "\\0")}\0`));
}

/**
 * @param {unknown} value
 * @param {string} name
 */
export function int64(value, name) {
  if (typeof value !== "number" || !Number.isSafeInteger(value)) {
    const what = typeof value === "number" ? value : `of type ${typeof value}`;
    throw new TypeError(`${name} must be a whole number below 2^53, not ${what}`);
  }
  return BigInt(value);
}

/** @type {(value: unknown, name: string) => number} */
export function double(value, name) {
  if (typeof value !== "number") throw new TypeError(`${name} must be a number`);
  return value;
}
