// Chooses columns by their names. Where no name tells, nothing is chosen, and the page asks.

const TRUTH = /\b(true|truth|obs|observed|observation|actuals?|measured|measurements?)\b/;
const SURE_TRUTH = /\b(true|truth)\b/;
const LIKELY_TRUTH = /^(dv|y|y ?(true|obs|test)|target|conc|ref|reference)$/;
const PREDICTION =
  /\b([ciey]?pred|predicted|predictions?|forecasts?|sim|simulated|simulation|fitted|y?hat)\b/;
const ABOUT_A_VALUE =
  /\b(id|no|index|count|time|date|sd|se|std|var|err|error|res|resid|residuals?|low|lower|high|upper|weight)\b/;
const MOST_PREDICTIONS = 5;

/** "indivPred_mode" is "indiv pred mode". @param {string} name */
const wordsOf = (name) =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .match(/\p{L}+|\d+/gu)
    ?.join(" ") ?? "";

/** @type {(names: string[], pattern: RegExp) => string[]} */
const named = (names, pattern) =>
  names.filter((name) => pattern.test(wordsOf(name)) && !ABOUT_A_VALUE.test(wordsOf(name)));

/** What a column is of: "fat" for fat_true. @type {(name: string, role: RegExp) => string[]} */
const subjectOf = (name, role) => wordsOf(name).replace(role, "").match(/\S+/g) ?? [];

/**
 * The columns that may hold the measured values. If there are several, the page asks.
 * @param {import("./work/outline.js").Outline} outline
 */
export function likelyTruths({ numeric, first }) {
  // SAS and others number their rows in a column Obs.
  const isCounter = (/** @type {string} */ name) =>
    /^obs(ervation)?$/i.test(name) &&
    first.rows.every((row, i) => Number(row[first.names.indexOf(name)]) === i + 1);
  const others = numeric.filter((name) => !PREDICTION.test(wordsOf(name)) && !isCounter(name));
  const sure = named(others, SURE_TRUTH);
  const fitting = new Set([...named(others, TRUTH), ...named(others, LIKELY_TRUTH)]);
  const found = sure.length ? sure : others.filter((name) => fitting.has(name));
  // Truths that each have their own predictions are several targets, and any may come first.
  const own = found.map((name) => String(guessPredictions(numeric, name))).filter(Boolean);
  return new Set(own).size === found.length ? found.slice(0, 1) : found;
}

/**
 * Where a table has several truths, only those of this one: fat_pred for fat_true.
 * @type {(names: string[], truth: string) => string[]}
 */
export function guessPredictions(names, truth) {
  const subject = named(names, TRUTH).length > 1 ? subjectOf(truth, TRUTH) : [];
  const found = named(names, PREDICTION).filter(
    (name) => name !== truth && subject.every((word) => subjectOf(name, PREDICTION).includes(word)),
  );
  return found.length <= MOST_PREDICTIONS ? found : [];
}
