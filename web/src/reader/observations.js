// The rows of a pharmacometric table that hold no measured value.
import { REASONS } from "./account.js";
import { folded, WORDS } from "./spelling.js";

const HELD_OUT = 100; // the MDV of an observation that estimation ignores

/**
 * The tests that apply to a table, in order, each with its reason.
 * @param {string[]} names
 * @param {number[]} scored the truth and the predictions
 * @param {(column: number, isFlag: boolean) => Float64Array} read
 * @returns {[string, (row: number) => boolean][]}
 */
export function observationTests(names, scored, read) {
  const keys = names.map((name) => folded(name).toUpperCase());
  // Other trades have an amount or a rate too.
  const isPharmacometric =
    WORDS.pharmacometric.some((key) => keys.includes(key)) ||
    ["ID", "TIME", "AMT"].every((name) => names.includes(name));
  /** @param {string} key */
  const has = (key) =>
    isPharmacometric && keys.includes(key) && !scored.some((j) => keys[j] === key);
  /** As in NONMEM, an empty cell is 0. */
  const item = (/** @type {string} */ key, column = keys.indexOf(key)) =>
    read(column, key !== "DV" && key !== "PRED").map((x) => x || 0);

  /** @type {[string, (row: number) => boolean][]} */
  const tests = [];
  /** @type {(test: string, columns: Float64Array[], holds: (...x: number[]) => boolean) => void} */
  const add = (test, columns, holds) =>
    void tests.push([
      `${WORDS.censoring.includes(folded(test.split(" ")[0]).toUpperCase()) ? REASONS.censored : REASONS.noObservation} (${test})`,
      (row) => holds(...columns.map((column) => column[row])),
    ]);

  if (has("MDV")) add("MDV not 0 or 100", [item("MDV")], (mdv) => mdv !== 0 && mdv !== HELD_OUT);
  if (has("EVID")) add("EVID not 0", [item("EVID")], (evid) => evid !== 0);
  if (!has("MDV") && !has("EVID")) {
    if (has("AMT")) add("AMT > 0", [item("AMT")], (amount) => amount > 0);
    if (has("SS") && has("RATE"))
      add("SS and RATE not 0", [item("SS"), item("RATE")], (ss, rate) => ss !== 0 && rate !== 0);
  }
  const weighted = ["WRES", "CWRES"].find(has);
  const hasRes = has("RES") && keys.includes("PRED");
  if (weighted && !hasRes && !tests.length && keys.includes("DV") && item(weighted).some(Boolean))
    add(`DV and ${weighted} are 0`, [item("DV"), item(weighted)], (dv, wres) => !dv && !wres);
  if (weighted && hasRes && !has("MDV") && item("RES").some(Boolean)) {
    const dv = item("DV", keys.includes("DV") ? keys.indexOf("DV") : scored[0]);
    // An observation may equal its prediction, and NONMEM gives no residuals to a subject with a
    // likelihood among its observations. So where doses are marked, only a DV of 0 goes.
    const isMarked = has("EVID") || has("AMT");
    add(
      `RES and ${weighted} are 0`,
      [item("RES"), item(weighted), dv, item("PRED")],
      (res, wres, y, p) => !res && !wres && (isMarked ? y === 0 && p !== 0 : y === 0 || y !== p),
    );
  }
  const key = WORDS.censoring.find(has);
  const censored = key ? keys.indexOf(key) : names.indexOf("CENS");
  if (censored >= 0 && !scored.includes(censored))
    add(`${names[censored]} not 0`, [item("CENS", censored)], (flag) => flag !== 0);
  return tests;
}

/**
 * Whether the flags prove what they say. Other trades have events and amounts too.
 * @type {(table: import("./table.js").Table, scored: number[]) => boolean}
 */
export const areFlagsProof = ({ isNonmem, names }, scored) =>
  isNonmem ||
  scored.some(
    (j) =>
      names[j] === "PRED" ||
      RegExp(`^(${WORDS.pharmacometricScored})$`, "i").test(folded(names[j])),
  );
