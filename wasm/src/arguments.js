// Refuses what a function would otherwise ignore, and so give a plausible wrong score.

/**
 * @param {object} options
 * @param {string[]} known
 */
export function checkOptionNames(options, known) {
  const isPlain = typeof options === "object" && options && !(Symbol.iterator in options);
  const unknown = isPlain ? Object.keys(options).find((name) => !known.includes(name)) : undefined;
  if (!isPlain || unknown !== undefined)
    throw new TypeError(
      `${isPlain ? `"${unknown}" is not an option` : "options must be an object"}; ` +
        `the options are ${known.join(", ")}`,
    );
}

/**
 * `Array.from` passes an item and its index, and `map` the array too.
 * @param {IArguments} given
 */
const isCallback = ({ 0: item, 1: index, 2: all, length }) =>
  length === 2 ? Number.isInteger(index) : length === 3 && all && Object.is(all[index], item);

/**
 * @param {string} name of the function
 * @param {number} most how many arguments it takes
 * @param {() => IArguments} getArguments a bare `arguments` would make its type take any number
 */
export function checkSurplus(name, most, getArguments) {
  const given = getArguments();
  if (given.length <= most || isCallback(given)) return;
  if ([...given].slice(most).every((value) => value === undefined)) return;
  const noun = most === 1 ? "argument" : "arguments";
  throw new TypeError(`${name} takes ${most} ${noun}, not ${given.length}`);
}
