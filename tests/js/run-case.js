// Runs one line of the suite (see suite/case.py), in Node or in a browser.
import * as n4m from "../../wasm/src/index.js";

const view = new DataView(new ArrayBuffer(8));
const fromHex = (word) => (view.setBigUint64(0, BigInt(`0x${word}`)), view.getFloat64(0));

// JavaScript has one NaN, whatever its bits.
function toHex(x) {
  view.setFloat64(0, x);
  return Number.isNaN(x) ? "7ff8000000000000" : view.getBigUint64(0).toString(16).padStart(16, "0");
}

function accumulate(y, p, weights, reference, options, cuts, doublings) {
  const total = new n4m.Accumulator(options);
  const edges = [0, ...cuts, y.length];
  for (let i = cuts.length; i >= 0; i--) {
    const cut = (array) => array?.slice(edges[i], edges[i + 1]);
    const piece = new n4m.Accumulator(options);
    piece.update(cut(y), cut(p), { weights: cut(weights), reference: cut(reference) });
    total.merge(n4m.Accumulator.fromBytes(piece.toBytes()));
  }
  for (let i = 0; i < doublings; i++) total.merge(total);
  return total;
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

function show(groups) {
  const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const names = Object.keys(groups[0]).filter((name) => name !== "key");
  return names.map((name) => `${snakeCase(name)}=${groups.map((g) => toHex(g[name]))}`).join(" ");
}

export function runCase(line) {
  const words = line.split(" ").values();
  const next = () => words.next().value;
  const list = (read) => Array.from({ length: Number(next()) }, () => read(next()));
  const [call, metrics, k, omit, doublings] = [
    next(),
    next(),
    Number(next()),
    next(),
    Number(next()),
  ];
  const cuts = list(Number);
  const [plainY, p, weights, reference, groups] = [fromHex, fromHex, fromHex, fromHex, Number]
    .map(list)
    .map((array) => (array.length ? array : undefined));
  const y = Float64Array.from(plainY); // one typed and one plain array cover both ways in
  const options = { metrics, k: k < 0 ? undefined : k, nanPolicy: omit === "1" ? "omit" : "raise" };
  try {
    if (call === "libn4m") return show([n4m.statsRegressionScores(y, p)]);
    if (call === "fit") return show([fit(y, p, k)]);
    if (call === "accumulate") {
      const total = accumulate(y, p, weights, reference, options, cuts, doublings);
      const bytes = Array.from(total.toBytes(), (byte) => byte.toString(16).padStart(2, "0"));
      return `${show([total.result()])} bytes=${bytes.join("")}`;
    }
    const all = { ...options, weights, reference };
    return show(groups ? n4m.scoreGroups(y, p, groups, all) : [n4m.score(y, p, all)]);
  } catch (error) {
    if (!(error instanceof n4m.N4mError)) throw error;
    return `status=${error.status} row=${error.row ?? -1}`;
  }
}
