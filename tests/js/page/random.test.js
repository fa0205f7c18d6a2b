// After any sequence of choices, the table is that of the command shown, and the command is that
// of the controls in view. N4M_PAGE_SEEDS=1,2,3 tries other sequences.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertCommandGivesTable } from "./command.js";
import { lines, visit } from "./driver.js";

const SEEDS = (process.env.N4M_PAGE_SEEDS ?? "1").split(",").map(Number);
const [ROUNDS, STEPS] = [16, 5];

/** Park and Miller's generator. */
function pickerOf(seed) {
  let state = (seed * 7919) % 0x7fffffff;
  return (items) => items[(state = (state * 48271) % 0x7fffffff) % items.length];
}

/** Tables with one header, and each with its own trouble. */
function tableOf(kind) {
  const row = (i) => {
    const y = 1 + ((i * 37) % 23) / 4;
    const base = i === 5 ? "" : 4 + (i % 3);
    const subject = i === 9 ? "" : `s${6 + ((i * 3) % 8)}`;
    const a = kind === "censored" && i === 3 ? "<LOQ" : y + ((i * 7) % 5) / 2 - 1.5;
    return [`r${i}`, "AB"[i % 2], subject, y, a, y * 1.5 - (i % 4), base, (i + 1) % 4].join(";");
  };
  const total = kind === "total" ? "Total;A;s6;99;98;97;96;1\n" : "";
  const text = `id;site;subject;y_true;pred_a;pred_b;base;w\n${lines(24, row)}${total}`;
  return { name: `${kind}.csv`, bytes: kind === "commas" ? text.replaceAll(".", ",") : text };
}
const FILES = ["plain", "censored", "total", "commas"].map(tableOf);

/** What no button settles. */
const DEAD_ENDS =
  /^(Which column|Which value|No rows are left|Choose a metric|\d+ cells? cannot be scored)/;

const METRICS = /^(RMSE|Q²|AIC|GMFE|Pinball\(q\)|MdAPE|SEP) /;
const TEXTS = {
  "q of": ["0.9", "0,25", "90", ""],
  Fitted: ["2", "3", "2.5", ""],
  Block: ["2", "0", ""],
  Seed: ["7", "-1", ""],
  Codes: ["<LOQ", "4, 5", ""],
  Value: ["2", "1,5", "A", "s7", "1,000", ""],
};

/** Runs in the page: the controls that are in view, each with what it could be set to. */
function controlsInView(metrics) {
  const all = [
    ...document.querySelectorAll(".settings :is(select, input, button), #questions button"),
  ];
  window.controls = all;
  return all.flatMap((x, index) => {
    const name = x.ariaLabel ?? x.parentElement.textContent.trim();
    if (x.closest(".metrics .check") && !RegExp(metrics).test(name)) return [];
    const values = x.options && [...x.options].map(({ value }) => value);
    // Without a truth or a prediction there would be little to check.
    const needed = /^(Truth|Prediction)/.test(name) ? values.filter(Boolean) : values;
    return { index, name, type: x.type, values: needed, isAnswer: !!x.closest("#questions") };
  });
}

function operate([index, value]) {
  const control = window.controls[index];
  if (value === undefined) return control.click();
  control.value = value;
  control.dispatchEvent(new Event("change"));
}

async function step(user, pick, among) {
  const control = pick((await user.page.evaluate(controlsInView, METRICS.source)).filter(among));
  if (!control) return false;
  const texts = Object.entries(TEXTS).find(([start]) => control.name.startsWith(start))?.[1];
  const values = control.type === "text" ? texts : control.values;
  if (values?.length !== 0)
    await user.page.evaluate(operate, [control.index, values && pick(values)]);
  return true;
}

/** Runs in the page: the options that the controls themselves state. */
function optionsInView() {
  const value = (label) => document.querySelector(`[aria-label='${label}']`)?.value ?? "";
  const labels = {
    ...{ true: "Truth", weights: "Weights", reference: "Reference", by: "Group by" },
    ...{ "mean-over": "Mean over", ci: "Confidence level", baseline: "Baseline" },
    ...{ cluster: "Clusters", totals: "Rows that may be totals", decimal: "Decimal mark" },
  };
  return Object.entries(labels).map(([option, label]) => [option, value(label)]);
}

for (const seed of SEEDS)
  test(`equals its command after random choices, from seed ${seed}`, async (t) => {
    const [user, pick] = [await visit(t), pickerOf(seed)];
    let [file, checked] = [undefined, 0];
    for (let round = 0; round < ROUNDS; round++) {
      if (round % 4 === 0) await user.open((file = pick(FILES)).bytes, file.name);
      // Without waiting, so that choices also cut into work that is under way.
      for (let i = 0; i < STEPS; i++) await step(user, pick, ({ isAnswer }) => !isAnswer);
      for (let i = 0; i < 4; i++) {
        await user.wait();
        if (!(await step(user, pick, ({ isAnswer }) => isAnswer))) break;
      }
      await user.wait();
      if (!(await user.scores()).length) {
        assert.match(await user.text("#questions"), DEAD_ENDS);
        await user.choose("Weights", "None");
        await step(user, pick, ({ name }) => name === "Prediction");
        while (await step(user, pick, ({ name }) => name.startsWith("Remove filter")));
        continue;
      }
      await assertCommandGivesTable(user, file);
      const command = await user.text("#command");
      for (const [option, value] of await user.page.evaluate(optionsInView))
        assert.equal(RegExp(`--${option} (\\S+)`).exec(command)?.[1] ?? "", value, command);
      checked++;
    }
    assert.ok(checked >= ROUNDS / 3, `only ${checked} rounds had scores`);
  });
