// Races the package against plain JavaScript on a file of doubles, and prints JSON.
// The second argument names the race.
import { readFileSync } from "node:fs";
import { rSquared } from "simple-statistics";
import { firstPassCounts } from "../wasm/src/first-pass.js";
import { score, scoreGroups } from "../wasm/src/index.js";

const all = new Float64Array(new Uint8Array(readFileSync(process.argv[2])).buffer);
const [truth, prediction] = [all.slice(0, all.length / 2), all.slice(all.length / 2)];
const names = Array.from({ length: 1000 }, (_, i) => `site ${i}`);

// The first name has every thousandth row. The others take turns, or come in no order.
let state = 1;
const anyOther = () => 1 + ((state = (state * 48271) % 2147483647) % 999);
const isShuffled = process.argv[3] === "shuffled";
const keys = Array.from(
  truth,
  (_, i) => names[isShuffled && i % 1000 ? anyOther() : (i * 7919) % 1000],
);

/** @typedef {Float64Array | number[]} Column */
/** @typedef {(y: Column, p: Column) => number[]} Scoring */

/** @type {Scoring} */
function byHand(y, p) {
  const n = y.length;
  let mean = 0,
    squares = 0,
    sizes = 0,
    spread = 0;
  for (let i = 0; i < n; i++) mean += y[i];
  mean /= n;
  for (let i = 0; i < n; i++) {
    const d = p[i] - y[i],
      deviation = y[i] - mean;
    squares += d * d;
    sizes += Math.abs(d);
    spread += deviation * deviation;
  }
  return [Math.sqrt(squares / n), sizes / n, 1 - squares / spread];
}

/** @type {Scoring} */
function whole(y, p) {
  const { rmse, mae, r2 } = score(y, p);
  return [rmse, mae, r2];
}

/** One look-up for each row, and the sums in typed arrays. @type {Scoring} */
function groupsByHand(y, p) {
  const known = new Map();
  const codes = new Int32Array(y.length);
  for (let i = 0; i < y.length; i++) {
    let code = known.get(keys[i]);
    if (code === undefined) known.set(keys[i], (code = known.size));
    codes[i] = code;
  }
  const [n, total, squares, sizes, spread] = [0, 1, 2, 3, 4].map(
    () => new Float64Array(known.size),
  );
  for (let i = 0; i < y.length; i++) {
    n[codes[i]]++;
    total[codes[i]] += y[i];
  }
  for (let i = 0; i < y.length; i++) {
    const g = codes[i],
      d = p[i] - y[i];
    squares[g] += d * d;
    sizes[g] += Math.abs(d);
    spread[g] += (y[i] - total[g] / n[g]) ** 2;
  }
  return [...known]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, g]) => [Math.sqrt(squares[g] / n[g]), sizes[g] / n[g], 1 - squares[g] / spread[g]])[0];
}

/** @type {Scoring} */
function byGroup(y, p) {
  const { rmse, mae, r2 } = scoreGroups(y, p, keys)[0];
  return [rmse, mae, r2];
}

/**
 * @param {Scoring} ours
 * @param {Scoring} theirs
 * @param {Column[]} columns
 */
function race(ours, theirs, [y, p], count = 60) {
  const repeats = truth.length / y.length; // one short call is too brief for the clock
  /** @param {Scoring} call */
  function seconds(call) {
    const start = performance.now();
    for (let i = 0; i < repeats; i++) call(y, p);
    return (performance.now() - start) / 1000 / repeats;
  }
  const rounds = Array.from({ length: count }, () => [seconds(ours), seconds(theirs)]);
  const before = firstPassCounts();
  const values = [ours(y, p), theirs(y, p)];
  const doubt = firstPassCounts().map((count, i) => count - before[i]);
  return { rounds: rounds.slice(count / 3), values, doubt }; // once both are compiled
}

const typed = [truth, prediction];

// Each race has a process of its own, since a loop that has seen two kinds of array is slower.
/** @type {Record<string, () => object>} */
const races = {
  typed: () => race(whole, byHand, typed),
  library() {
    const points = Array.from(truth, (y, i) => [prediction[i], y]);
    return race(whole, () => [rSquared(points, (x) => x)], typed);
  },
  short: () => race(whole, byHand, [truth.slice(0, 100), prediction.slice(0, 100)]),
  plain: () => race(whole, byHand, [Array.from(truth), Array.from(prediction)]),
  keys: () => race(byGroup, groupsByHand, typed, 21),
  shuffled: () => race(byGroup, groupsByHand, typed, 21),
};

console.log(JSON.stringify(races[process.argv[3]]()));
