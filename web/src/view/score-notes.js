// What it takes to read the table of scores.
import { html } from "lit-html";
import { obstacleTo, tickedMetrics, titleOf } from "../metrics.js";
import { counted } from "../words.js";

/** @import { Result } from "../session.js" */

/** @typedef {(result: Result, listed: number[]) => unknown[]} Notes any that is false is dropped */

/** @type {Notes} */
function onRows({ scores, rows, choices }, listed) {
  const [groups, shown] = [
    rows.byGroup?.groups?.labels.length ?? 0,
    scores.key[listed.length - 1] + 1,
  ];
  return [
    shown < groups &&
      `The first ${shown} of ${counted(groups, "group")} are listed. A copy or download has them all.`,
    listed.some((i) => scores.nRatio?.[i] < scores.n[i]) &&
      "A ratio needs both values above 0, and “Ratios” counts those rows. Where the counts differ, " +
        "metrics of ratios are of different rows, so the worse prediction may look better.",
    choices.meanOver &&
      `Each ${choices.meanOver} is a series that is scored alone. The table has the mean of those scores.`,
    scores.nSeriesOmitted?.[0] > 0 &&
      `${scores.nSeriesOmitted[0]} of the series had no score, and were left out of the mean.`,
    listed.some((i) => !scores.n[i]) && "Where n is 0, all rows were left out, so scores are NaN.",
  ];
}

/** @type {Notes} */
function onMetrics({ scores, choices }, listed) {
  const absent = tickedMetrics(choices).map((metric) => {
    const obstacle = obstacleTo(metric, choices);
    return obstacle && `${titleOf(metric.name)} is not shown, since it ${obstacle}.`;
  });
  const notDefined = choices.scored
    .filter(({ asked }) => listed.some((i) => scores.n[i] && Number.isNaN(scores[asked][i])))
    .map((metric) => {
      const when = metric.undefined.replace("var(y) = 0", "the truth does not vary");
      return `NaN means that ${titleOf(metric.asked)} is undefined, as it is when ${when}.`;
    });
  return [...absent, ...notDefined];
}

/** @type {Notes} */
function onIntervals({ scores, choices }, listed) {
  const { level, block, baseline, rank } = choices;
  const cluster = choices.cluster || choices.meanOver;
  if (!level) return [];
  const units = cluster ? `the clusters of ${cluster}` : block ? `blocks of ${block} rows` : "rows";
  const remarks = Object.keys(scores)
    .filter((field) => field.endsWith("_note"))
    .flatMap((field) => listed.map((i) => scores[field][i]));
  return [
    `Under each score is its ${100 * Number(level)}% bootstrap interval, from resampling ${units}.`,
    baseline &&
      "A p-value tests the difference from the baseline, with Holm’s correction for several.",
    rank &&
      `With ${100 * Number(level)}% confidence, the best prediction is among those that could be best ` +
        "(the model confidence set). A ranking shows only its own metric.",
    rank &&
      scores.winRate &&
      "The win rate is the chance of beating another prediction on a series.",
    ...remarks.map((text) => text && `${text.replace(/^the interval of \S+/, "An interval")}.`),
  ];
}

/**
 * @param {Result} result
 * @param {number[]} listed the rows of its scores that the table shows
 */
export function scoreNotes(result, listed) {
  const notes = [onRows, onMetrics, onIntervals].flatMap((on) => on(result, listed));
  return [...new Set(notes)].filter(Boolean).map((text) => html`<li>${text}</li>`);
}
