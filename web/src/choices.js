// The user's wishes, and the choices that follow from them for one table. The controls, the scores
// and the command all show the choices, so a wish that no control shows has no effect.
import { guessPredictions, likelyTruths } from "./guess.js";
import { scorableMetrics, tickedMetrics } from "./metrics.js";
import { typedOption } from "./typed.js";

/** @import { Filter } from "./filters.js" */
/** @import { Outline } from "./work/outline.js" */

/** How one table is read. None of it holds for another. */
export const ANSWERS = {
  sheet: "",
  encoding: "utf-8",
  separator: "",
  /** Its line; true to find it, and false for none. */
  header: /** @type {boolean | number} */ (true),
  decimal: "",
  /** Further codes for a missing value. */
  missing: /** @type {string[]} */ ([]),
  omit: false,
  totals: /** @type {"" | "keep" | "drop"} */ (""),
  allRows: false,
  visibleRows: false,
};

/** Columns go by name; "" is none, and undefined leaves it to a guess. Numbers are as typed. */
export const WISHES = {
  ...ANSWERS,
  truth: /** @type {string | undefined} */ (undefined),
  predictions: /** @type {string[] | undefined} */ (undefined),
  group: /** @type {string | undefined} */ (undefined),
  meanOver: "",
  weights: "",
  reference: "",
  cluster: "",
  filters: /** @type {Filter[]} */ ([]),
  metrics: ["rmse", "mae", "bias", "r2"],
  /** For metrics such as pinball(q). */
  numbers: /** @type {Record<string, string>} */ ({}),
  k: "",
  /** The confidence level; "" for no intervals. */
  level: "",
  baseline: "",
  /** The metric to rank by. */
  rank: "",
  block: "",
  seed: "",
};

/** @typedef {typeof WISHES} Wishes */
/** @typedef {ReturnType<typeof choicesOf>} Choices */

/**
 * A column has one role, as in the command: the earliest here. The wish for a later role waits, so
 * going through a menu with the arrow keys undoes nothing.
 * @param {Wishes} wishes
 * @param {Outline} [outline]
 */
function rolesOf(wishes, outline) {
  const { names = [], numeric = [] } = outline ?? {};
  const likely = outline ? likelyTruths(outline) : [];
  const isThere = (/** @type {string | undefined} */ name) =>
    ["", ...numeric].some((x) => x === name);
  const truth = isThere(wishes.truth) ? (wishes.truth ?? "") : likely.length === 1 ? likely[0] : "";

  const taken = new Set([truth]);
  const take = (/** @type {string} */ name, among = names) =>
    among.includes(name) && !taken.has(name) ? (taken.add(name), name) : "";
  const wished = wishes.predictions?.filter(isThere) ?? [];
  const guessed = wished.length ? wished : guessPredictions(numeric, truth);
  const predictions = (guessed.length ? guessed : [""]).map((name) => take(name, numeric));
  const weights = take(wishes.weights, numeric);
  const needsReference = tickedMetrics(wishes).some(({ needs }) => needs.includes("reference"));
  const reference =
    needsReference && isThere(wishes.reference) && wishes.reference !== truth
      ? wishes.reference
      : "";
  taken.add(reference);
  const isCluster = names.includes(wishes.cluster) && !taken.has(wishes.cluster);
  const meanOver = take(wishes.meanOver);
  const group = take(wishes.group ?? names.find((name) => name.toLowerCase() === "fold") ?? "");
  const cluster = wishes.level && isCluster && !meanOver ? wishes.cluster : "";
  const filters = wishes.filters.filter(({ column }) => !column || names.includes(column));
  return { truth, predictions, weights, reference, meanOver, group, cluster, filters };
}

/**
 * @param {Wishes} wishes
 * @param {Outline} [outline]
 */
export function choicesOf(wishes, outline) {
  const roles = rolesOf(wishes, outline);
  const { level } = wishes;
  const models = roles.predictions.filter(Boolean);
  const needsK = tickedMetrics(wishes).some(({ needs }) => needs.includes("k"));
  const k = needsK ? typedOption("k", wishes.k).value : "";
  const scorable = scorableMetrics({ ...wishes, ...roles, k });
  const canCompare = level && models.length > 1;
  const ranked = canCompare ? scorable.filter(({ name }) => name === wishes.rank) : [];
  const hasBaseline = canCompare && !ranked.length && models.includes(wishes.baseline);
  const hasBlocks = level && !roles.cluster && !roles.meanOver;
  return {
    ...wishes,
    ...roles,
    /** The predictions whose menus are filled in. */
    models,
    /** The metrics of the table. */
    scored: ranked.length ? ranked : scorable,
    k,
    rank: ranked.length ? wishes.rank : "",
    baseline: hasBaseline ? wishes.baseline : "",
    block: hasBlocks ? typedOption("block", wishes.block).value : "",
    seed: level ? typedOption("seed", wishes.seed).value : "",
  };
}

/** @param {Choices} choices */
export const isComplete = ({ truth, models }) => Boolean(truth && models.length);

/**
 * What another table starts with: the choices that were in view, if it has the same truth, and
 * otherwise only the metrics. Never an answer about how to read.
 * @type {(wishes: Wishes, before: Outline | undefined, after: Outline | undefined) => Wishes}
 */
export function carriedOver(wishes, before, after) {
  const choices = choicesOf(wishes, before);
  const { metrics, numbers, truth, models } = choices;
  const isAlike = after?.hasHeader && [truth, models[0]].every((x) => after.numeric.includes(x));
  if (!isAlike) return { ...WISHES, metrics, numbers };
  const filters = choices.filters.filter(({ isAnswer }) => !isAnswer);
  return { ...choices, ...ANSWERS, predictions: wishes.predictions, filters };
}

/** What settles the table in a source. @param {Wishes} wishes */
export const layoutOf = ({ sheet, encoding, separator, header }) => ({
  sheet,
  encoding,
  separator,
  header,
});

/** What settles the rows and numbers of a table. @param {Choices} choices */
export function queryOf(choices) {
  const { truth, models, group, meanOver, weights, reference, cluster, filters } = choices;
  const { decimal, missing, omit, totals, allRows, visibleRows } = choices;
  return {
    ...{ truth, models, group, meanOver, weights, reference, cluster, filters },
    ...{ decimal, missing, omit, totals, allRows, visibleRows },
  };
}

/** @typedef {ReturnType<typeof layoutOf>} Layout */
/** @typedef {ReturnType<typeof queryOf>} Query */
