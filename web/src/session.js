// The page's state, and the steps from a source to its scores: read, select, score, resample.
// Only `source` and `wishes` are given. All else that bears on a score follows from those two.
import exampleText from "../../examples/tecator_oof.csv?raw";
import {
  ANSWERS,
  carriedOver,
  choicesOf,
  isComplete,
  layoutOf,
  queryOf,
  WISHES,
} from "./choices.js";
import { Job, failureOf } from "./job.js";
import Reading from "./work/reading.js?worker&inline";
import Scoring from "./work/scoring.js?worker&inline";

/** @import { Choices, Wishes } from "./choices.js" */
/** @import { Failure } from "./job.js" */
/** @import { Outline } from "./work/outline.js" */
/** @import { Reply, Request, Source } from "./work/reading.js" */
/** @import { Rows } from "./work/rows.js" */
/** @import { Request as ScoreRequest, Scores } from "./work/scoring.js" */

/**
 * Scores with all that they came from, so that what is shown or saved is of one piece.
 * @typedef {{source: Source, outline: Outline, choices: Choices, rows: Rows, scores: Scores}} Result
 */
/** A table that the user has worked on. @typedef {{source: Source, wishes: Wishes, outline?: Outline}} Visit */
/**
 * A word on what the user just did, perhaps with buttons.
 * @typedef {{text: string, isError?: boolean, offers?: [text: string, act: () => void][]}} Notice
 */

let lastId = 0;

/** @type {(kind: Source["kind"], name: string, content: BlobPart) => Source} */
export const sourceOf = (kind, name, content) => ({
  id: ++lastId,
  kind,
  name,
  content: new Blob([content]),
});

/** @type {Visit} */
let example = {
  source: sourceOf("example", "tecator_oof.csv", exampleText),
  wishes: { ...WISHES, truth: "fat_true" },
};

export const state = {
  source: example.source,
  wishes: example.wishes,
  /** The user's last table before this one. */
  previous: /** @type {Visit | undefined} */ (undefined),
  /** The name of what is being read on the side. */
  opening: "",
  outline: /** @type {Outline | undefined} */ (undefined),
  choices: choicesOf(WISHES),
  rows: /** @type {Rows | undefined} */ (undefined),
  result: /** @type {Result | undefined} */ (undefined),
  step: /** @type {"" | "reading" | "scoring" | "resampling"} */ (""),
  /** The share of the resampling that is done. */
  progress: 0,
  failure: /** @type {Failure | undefined} */ (undefined),
  notice: /** @type {Notice | undefined} */ (undefined),
  allDigits: false,
  logAxes: false,
  plotted: "",
};

/** Tells of each "change" of the state. */
export const changes = new EventTarget();

/** @param {Partial<typeof state>} change */
export function update(change) {
  Object.assign(state, change);
  changes.dispatchEvent(new Event("change"));
}

/** @type {Job<Request, Reply>[]} */
let [reading, probing] = [new Job(Reading), new Job(Reading)];
/** @type {Job<ScoreRequest, Scores>} */
const scoring = new Job(Scoring);

/** @type {(a: unknown, b: unknown) => boolean} */
const areEqual = (a, b) => JSON.stringify(a) === JSON.stringify(b);

const hasOwnTable = () => state.source.kind !== "example" && Boolean(state.outline);

/** @param {Visit} visit */
export function open({ source, wishes, outline }) {
  const left = { source: state.source, wishes: state.wishes, outline: state.outline };
  if (left.source.kind === "example") example = left;
  const previous = hasOwnTable() ? left : state.previous;
  update({
    ...{ source, wishes, outline, choices: choicesOf(wishes, outline) },
    ...{ rows: undefined, result: undefined, notice: undefined, opening: "" },
    previous: previous?.source === source ? undefined : previous,
  });
  refresh();
}

export const openExample = () => open(example);

/**
 * Reads a source on the side, to see what it holds.
 * @type {(source: Source, answers: Partial<Wishes>) => Promise<Outline>}
 */
export const probe = async (source, answers) =>
  (await probing.run({ source, layout: layoutOf({ ...WISHES, ...answers }) })).outline;

/**
 * Puts a probed source in the place of the present one.
 * @type {(source: Source, answers: Partial<Wishes>, outline?: Outline) => void}
 */
export function adopt(source, answers, outline) {
  const last = hasOwnTable() ? state : state.previous;
  const wishes = last ? carriedOver(last.wishes, last.outline, outline) : WISHES;
  reading.stop();
  [reading, probing] = [probing, reading]; // that worker has the table already
  open({ source, wishes: { ...wishes, ...answers, sheet: outline?.sheet?.name ?? "" }, outline });
}

/** @param {Partial<Wishes>} change */
export function choose(change) {
  const wishes = { ...state.wishes, ...change };
  const outline = areEqual(layoutOf(wishes), layoutOf(state.wishes)) ? state.outline : undefined;
  const choices = choicesOf(wishes, outline);
  const rows =
    outline && areEqual(queryOf(choices), queryOf(state.choices)) ? state.rows : undefined;
  update({ wishes, outline, choices, rows, result: outline && state.result });
  refresh();
}

/** Another sheet is another table. @param {string} sheet */
export function chooseSheet(sheet) {
  const filters = state.wishes.filters.filter(({ isAnswer }) => !isAnswer);
  choose({ ...ANSWERS, filters, sheet });
}

/**
 * The result once the work under way is done. There is none if the user chooses anew meanwhile.
 * @returns {Promise<Result | undefined>}
 */
export async function finishedResult() {
  const { wishes } = state;
  while (state.step && state.wishes === wishes)
    await new Promise((resolve) => changes.addEventListener("change", resolve, { once: true }));
  return state.wishes === wishes ? state.result : undefined;
}

/** Takes the steps whose outcome is lacking. A later call stops them wherever they are. */
async function refresh() {
  for (const job of [reading, scoring]) job.stop();
  const { source, wishes } = state;
  const layout = layoutOf(wishes);
  let result;
  try {
    update({ step: state.rows ? "scoring" : "reading", failure: undefined });
    const outline = state.outline ?? (await reading.run({ source, layout })).outline;
    if (!state.outline) update({ outline, choices: choicesOf(wishes, outline) });
    const { choices } = state;
    if (!isComplete(choices) || outline.hasGarbledName) return;

    const rows =
      state.rows ?? (await reading.run({ source, layout, query: queryOf(choices) })).rows;
    update({ rows, step: "scoring" });
    if (!rows?.lines.length || rows.doubt || rows.trouble || !choices.scored.length) return;

    const score = async (/** @type {Choices} */ choices) => {
      const scores = await scoring.run({ rows, choices }, (progress) => update({ progress }));
      return { source, outline, choices, rows, scores };
    };
    result = await score({ ...choices, level: "", baseline: "", rank: "" });
    if (!choices.level) return;
    update({ result, step: "resampling", progress: 0 });
    result = await score(choices);
  } catch (error) {
    result = undefined;
    update({ failure: failureOf(error) });
  } finally {
    update({ result, step: "" });
  }
}
