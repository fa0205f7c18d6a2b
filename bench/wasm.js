// Races the package against plain JavaScript on a file of doubles, and prints JSON.
import { readFileSync } from "node:fs";
import { rSquared } from "simple-statistics";
import { firstPassCounts } from "../wasm/src/first-pass.js";
import { score } from "../wasm/src/index.js";

const all = new Float64Array(new Uint8Array(readFileSync(process.argv[2])).buffer);
const [truth, prediction] = [all.slice(0, all.length / 2), all.slice(all.length / 2)];
const points = Array.from(truth, (y, i) => [prediction[i], y]);

/** @type {(y: Float64Array, p: Float64Array) => number[]} */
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

/** @type {(y: Float64Array, p: Float64Array) => number[]} */
function ours(y, p) {
  const { rmse, mae, r2 } = score(y, p);
  return [rmse, mae, r2];
}

/**
 * @param {typeof ours} theirs
 * @param {number} n how many of the pairs to score
 */
function race(theirs, n) {
  const [y, p] = [truth.slice(0, n), prediction.slice(0, n)];
  const repeats = truth.length / n; // one short call is too brief for the clock
  /** @param {typeof ours} call */
  function seconds(call) {
    const start = performance.now();
    for (let i = 0; i < repeats; i++) call(y, p);
    return (performance.now() - start) / 1000 / repeats;
  }
  const rounds = Array.from({ length: 60 }, () => [seconds(ours), seconds(theirs)]);
  const before = firstPassCounts();
  const values = [ours(y, p), theirs(y, p)];
  const doubt = firstPassCounts().map((count, i) => count - before[i]);
  return { n, rounds: rounds.slice(20), values, doubt }; // once both are compiled
}

console.log(
  JSON.stringify([
    ["a JavaScript loop", race(byHand, truth.length)],
    ["simple-statistics' rSquared", race(() => [rSquared(points, (x) => x)], truth.length)],
    ["a JavaScript loop", race(byHand, 100)],
  ]),
);
