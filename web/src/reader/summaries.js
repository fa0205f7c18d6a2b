// Which of a table's marked rows are summaries, by the rule of docs/files.md.
// `plain` is the tally of the rows that are not marked.
import { FAILS, isStatistic, plus, PROVES, sumsUp, Tally } from "./claims.js";
import { count } from "./spelling.js";

/** @import { Mark, Sums } from "./claims.js" */

const proves = (/** @type {Mark} */ mark) => mark.grade === PROVES;

/** @type {(marks: Mark[], keyOf: (mark: Mark) => unknown) => Mark[][]} */
export function grouped(marks, keyOf) {
  const groups = new Map();
  for (const mark of marks) {
    if (!groups.has(keyOf(mark))) groups.set(keyOf(mark), []);
    groups.get(keyOf(mark)).push(mark);
  }
  return [...groups.values()];
}

/**
 * The rows that are proven to be summaries, and those to ask about. So are all below a `closer`.
 * @type {(marks: Mark[], plain: Tally) => {proven: Set<Mark>, asked: Mark[], closer?: Mark}}
 */
export function verdict(marks, plain) {
  gradeSumsAndMeans(marks, plain);
  gradeClosingStatistics(marks, plain);

  // Rows with one label stand or fall together, and need a proof somewhere in their column.
  const labels = grouped(marks, (mark) => mark.label);
  let holding = labels.filter((rows) => rows.every((mark) => mark.grade));
  const columns = new Set(holding.filter((rows) => rows.some(proves)).map(([x]) => x.label.column));
  holding = holding.filter(([mark]) => columns.has(mark.label.column));
  const proven = new Set(holding.filter((rows) => rows.some((x) => x.isTelling)).flat());
  const asked = new Set([...holding, ...doubted(marks, plain)].flat());

  // Other statistics go with a proven row above them at the table's end. Elsewhere they ask.
  const places = new Set([...asked].map((mark) => mark.place));
  const closing = marks.filter((mark) => proven.has(mark) && mark.nAbove === plain.nRows);
  for (const rows of labels.filter(([mark]) => isStatistic(mark.label))) {
    const beside = rows.filter((mark) => places.has(mark.place));
    if (new Set(beside.map((mark) => mark.place)).size > rows.length / 2)
      for (const mark of beside)
        (closing.some((x) => x.place === mark.place && x.row < mark.row) ? proven : asked).add(
          mark,
        );
  }

  // The rows below the last summary are in doubt, if it sums up all above it.
  const end = marks.findLast((mark) => proven.has(mark))?.nAbove ?? plain.nRows;
  const closer = labels
    .flatMap((rows) => (rows.length === 1 ? rows : []))
    .filter((mark) => proven.has(mark) && mark.nAbove === end && end < plain.nRows)
    .find((mark) => mark.sumsUp(mark.above, plain.sds()) === PROVES);
  return { proven, asked: [...asked].filter((x) => x === closer || !proven.has(x)), closer };
}

/**
 * A bare Total, a single Mean at either end, and stale subtotals among right ones.
 * @type {(marks: Mark[], plain: Tally) => Mark[][]}
 */
function doubted(marks, plain) {
  return grouped(marks, ({ label }) => `${label.column} ${label.claim}`).filter((alike) => {
    const [{ label, nAbove }] = alike;
    const isOuter = alike.length === 1 && plain.nRows > 0 && [0, plain.nRows].includes(nAbove);
    const areSubtotals = count(alike, proves) >= Math.max(2, alike.length / 2);
    return label.claim === "sum" || (/mean|overall/.test(label.claim) && isOuter) || areSubtotals;
  });
}

/**
 * Other marked rows may be samples, such as those rated Average. So a row is tried against the
 * table without the marks in its column, without all sums and means, and without its label.
 * @type {(marks: Mark[], plain: Tally) => void}
 */
function gradeSumsAndMeans(marks, plain) {
  const [sds, everyAbove] = [plain.sds(), new Map()];
  const none = /** @type {Sums} */ (new Tally(sds.length).columns);
  let marked = none;
  for (const mark of marks) {
    mark.grade = FAILS;
    everyAbove.set(mark, plus(mark.above, marked));
    marked = plus(marked, mark.terms);
  }
  const summing = marks.filter((mark) => sumsUp(mark.label));
  const byColumn = grouped(marks, (mark) => mark.label.column);
  for (const leftOut of [...byColumn, summing, ...grouped(summing, (mark) => mark.label)]) {
    const whole = leftOut.reduce((sums, x) => plus(sums, x.terms, -1), plus(plain.columns, marked));
    const [starts, runs] = /** @type {Sums[][]} by column */ ([[], []]);
    let gone = none;
    for (const mark of leftOut) {
      const [above, { column }] = [plus(everyAbove.get(mark), gone, -1), mark.label];
      const run = plus(above, starts[column] ?? none, -1);
      // A Mean below a Total shares its run.
      if (run.some(({ n }) => n) || !runs[column]) runs[column] = run;
      [gone, starts[column]] = [plus(gone, mark.terms), above];
      for (const rows of [runs[column], above, whole])
        if (mark.grade < PROVES) mark.grade = Math.max(mark.grade, mark.sumsUp(rows, sds));
    }
  }
}

/**
 * Against the unmarked rows, with and without the marked ones that hold nothing.
 * @type {(marks: Mark[], plain: Tally) => void}
 */
function gradeClosingStatistics(marks, plain) {
  const end = `${plain.nRows} ${marks.at(-1)?.label.column}`;
  const closes = (/** @type {Mark} */ mark) => mark.place === end && isStatistic(mark.label);
  const ordinary = Object.assign(new Tally(0), structuredClone(plain));
  for (const mark of marks) if (mark.grade < PROVES && !closes(mark)) ordinary.add(mark.values);
  for (const mark of marks.filter(closes))
    mark.grade = Math.max(mark.describes(ordinary), mark.describes(plain));
}
