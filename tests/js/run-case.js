// Runs one line of the suite (see suite/case.py), in Node or in a browser.
import { stored } from "../../wasm/src/accumulator.js";
import { c, context, create, using } from "../../wasm/src/core.js";
import * as n4m from "../../wasm/src/index.js";
import { inputOf } from "../../wasm/src/input.js";
import { withConfig } from "../../wasm/src/options.js";
import { callWith } from "../../wasm/src/transfer.js";

const view = new DataView(new ArrayBuffer(8));
const fromHex = (word) => (view.setBigUint64(0, BigInt(`0x${word}`)), view.getFloat64(0));

// JavaScript has one NaN, whatever its bits.
function toHex(x) {
  view.setFloat64(0, x);
  return Number.isNaN(x) ? "7ff8000000000000" : view.getBigUint64(0).toString(16).padStart(16, "0");
}

function show(cells) {
  const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const names = Object.keys(cells[0]).filter((name) => name !== "key");
  return names
    .map((name) => `${snakeCase(name)}=${cells.map((x) => [x[name]].flat().map(toHex))}`)
    .join(" ");
}

function parsed(line) {
  const words = line.split(" ").values();
  const next = () => words.next().value;
  const list = (read) => Array.from({ length: Number(next()) }, () => read(next()));
  const ifAny = (read) => [list(read)].find((array) => array.length);
  const [call, metrics] = [next(), next()];
  const [k, omit, doublings] = [next(), next(), next()].map(Number);
  const cuts = list(Number);
  const [y, p, weights, reference] = [fromHex, fromHex, fromHex, fromHex].map(ifAny);
  const [keys, upper, yTrain, trainKeys] = [Number, fromHex, fromHex, Number].map(ifAny);
  const nanPolicy = omit ? "omit" : "raise";
  const options = { metrics, k: k < 0 ? undefined : k, nanPolicy, season: Number(next()) };
  const [values, levels] = [fromHex, fromHex].map(ifAny);
  const m = values?.length / y?.length;
  const members = values && y.map((_, i) => values.slice(i * m, (i + 1) * m));
  // One typed and one plain array cover both ways in.
  const rows = {
    y: y && Float64Array.from(y),
    p: p ?? y,
    members,
    weights,
    reference,
    upper,
    keys,
  };
  return { call, options, cuts, doublings, rows, levels, training: { yTrain, trainKeys } };
}

function argumentsOf({ y = null, p, members, upper, weights, reference, keys }, levels) {
  const forecast = members && (levels ? { levels, quantiles: members } : { members });
  const prediction = forecast ?? (upper ? { lower: p, upper } : p);
  return { y, prediction, keys, optional: { weights, reference } };
}

const groupsIn = ({ keys = [] }) => keys.reduce((most, key) => Math.max(most, key + 1), 0);

function accumulated({ options, cuts, doublings, rows, levels, training }) {
  function piece(start, stop, { yTrain, trainKeys } = {}) {
    const entries = Object.entries(rows).map(([name, x]) => [name, x?.slice(start, stop)]);
    const { y, prediction, keys, optional } = argumentsOf(Object.fromEntries(entries), levels);
    if (!keys) return new n4m.Accumulator(options).update(y, prediction, { ...optional, yTrain });
    // No public function takes groups in an accumulator.
    const [codes, trainCodes] = [keys, trainKeys].map((x) => x && Int32Array.from(x));
    const input = inputOf(y, prediction, { ...optional, yTrain });
    const empty = withConfig(options, (config) =>
      create(c.n4m_stats_accumulator_create, config.handle),
    );
    return using(empty, c.n4m_stats_accumulator_destroy, (sums) => {
      callWith(
        { ...input, groups: { codes, trainCodes, size: groupsIn(rows) } },
        (rows) => c.n4m_stats_accumulator_update(context, sums, rows),
        () => {},
      );
      return n4m.Accumulator.fromBytes(stored(sums));
    });
  }
  const [total, edges] = [piece(0, 0, training), [0, ...cuts, rows.p.length]];
  for (let i = cuts.length; i >= 0; i--)
    total.merge(n4m.Accumulator.fromBytes(piece(edges[i], edges[i + 1]).toBytes()));
  for (let i = 0; i < doublings; i++) total.merge(total);
  const bytes = Array.from(total.toBytes(), (byte) => byte.toString(16).padStart(2, "0"));
  return `${show([total.result()])} bytes=${bytes.join("")}`;
}

function scored({ options, rows, levels, training }) {
  const { y, prediction, keys, optional } = argumentsOf(rows, levels);
  const all = { ...options, ...optional, yTrain: training.yTrain };
  if (!keys) return show([n4m.score(y, prediction, all)]);
  return show(n4m.scoreGroups(y, prediction, keys, { ...all, ...training }));
}

function fit(y, f, k) {
  const size = Math.abs(y[0]);
  const [within, ratios] = n4m.foldCounts(y, f, 1.25);
  return {
    sse: n4m.sse(y),
    mse: n4m.mse(y),
    rmse: n4m.rmse(y),
    aic: n4m.aic(y, k),
    bic: n4m.bic(y, k),
    rSquared: n4m.rSquared(y, f),
    within,
    ratios,
    withinFold: n4m.withinFold(y, f, 1.25),
    rmseFromMse: n4m.rmseFromMse(size),
    aicFromMse: n4m.aicFromMse(size, y.length, k),
    bicFromMse: n4m.bicFromMse(size, y.length, k),
  };
}

export function runCase(line) {
  const parts = parsed(line);
  const { y, p } = parts.rows;
  try {
    if (parts.call === "libn4m") return show([n4m.statsRegressionScores(y, p)]);
    if (parts.call === "fit") return show([fit(y, p, parts.options.k)]);
    return parts.call === "accumulate" ? accumulated(parts) : scored(parts);
  } catch (error) {
    if (!(error instanceof n4m.N4mError)) throw error;
    return `status=${error.status} row=${error.row ?? -1}`;
  }
}
