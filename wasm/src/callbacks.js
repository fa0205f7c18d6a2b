// The functions that C calls back. They may run the caller's code, which may call C again.

/** C knows each by its place here. @type {((...values: number[]) => void)[]} */
export const callbacks = [];

/** A call takes up to 64 kB of the stack, and make/javascript.mk gives room for one more. */
const MAX_DEPTH = 3;
let depth = 0;

/** No callback runs while this is set, so it belongs to the innermost call. @type {unknown[]} */
const thrown = [];

/**
 * Returns whether all went well. An exception must not pass through C's frames, so it is kept.
 * @param {number} place
 * @param {...number} values
 */
export function callBack(place, ...values) {
  if (thrown.length) return false;
  try {
    if (++depth > MAX_DEPTH)
      throw new RangeError(`getters and onProgress may nest calls only ${MAX_DEPTH} deep`);
    callbacks[place](...values);
  } catch (error) {
    thrown.push(error);
  }
  depth--;
  return !thrown.length;
}

/** Throws what a callback threw, now that C has returned. */
export function rethrow() {
  if (thrown.length) throw thrown.pop();
}
