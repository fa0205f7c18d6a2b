// The page on a phone and a desktop, for touch and for a screen reader.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import axe from "axe-core";
import { scoreModels } from "../../../wasm/src/index.js";
import { recordsOf } from "./command.js";
import { expected, lines, visit } from "./driver.js";

async function violations(page) {
  await page.evaluate(axe.source);
  const found = await page.evaluate(() =>
    window.axe.run({ preload: false, resultTypes: ["violations"] }),
  );
  return found.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

for (const [name, width, least, options] of [
  ["desktop", 1280, 32, {}],
  ["phone in the dark", 360, 44, { hasTouch: true, colorScheme: "dark" }],
])
  test(`fits a ${name}, with large targets and no fault that axe finds`, async (t) => {
    const user = await visit(t, { viewport: { width, height: 800 }, ...options });
    await user.open("fold,y,pred_a,pred_b\n1,1,2,3\n2,<LOQ,2,4\n2,4,5,3\n1,6,7,9\n");
    await user.press("Leave out 1 row");
    for (const title of ["Rows", "Metrics", "Intervals", "command line"]) await user.unfold(title);
    await user.press("Add a filter");
    assert.deepEqual(await violations(user.page), []);
    assert.ok(await user.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    const small = await user.page.$$eval(
      "button, .button, select, textarea, summary, .check, input:not(.check *, .button *)",
      (targets, least) =>
        targets
          .filter((x) => x.checkVisibility() && Math.min(x.offsetWidth, x.offsetHeight) < least)
          .map((x) => x.outerHTML),
      least,
    );
    assert.deepEqual(small, []);
  });

test("keeps long names apart and in view while the table scrolls on a phone", async (t) => {
  const user = await visit(t, { viewport: { width: 360, height: 800 } });
  const names = ["depth_10", "depth_20"].map(
    (end) => `pred_random_forest_with_many_trees_and_a_max_${end}`,
  );
  await user.open(`fold,y,${names}\n${lines(16, (i) => `${i % 2},${i},${i + (i % 3)},${2 * i}`)}`);
  await user.unfold("Intervals");
  await user.choose("Baseline", names[0]);
  assert.match(await user.text("#agreement"), /pred_random.*depth_10/);
  const labels = await user.page.$eval("#scores", (table) => {
    const frame = table.parentElement;
    frame.scrollLeft = frame.scrollWidth;
    const isWhole = (x) =>
      x.scrollWidth <= x.clientWidth &&
      x.getBoundingClientRect().left >= frame.getBoundingClientRect().left - 1;
    const heads = [...table.querySelectorAll("tbody th")].filter(isWhole);
    return frame.scrollLeft > 0 && heads.map((x) => x.textContent.trim());
  });
  const rows = [...names, `${names[1]} minus ${names[0]}`];
  assert.deepEqual(
    labels,
    ["All rows", "fold 0", "fold 1"].flatMap((group) => [group, ...rows]),
  );
});

test("compares two predictions by keyboard alone", async (t) => {
  const user = await visit(t);
  const { keyboard } = user.page;
  const focused = () =>
    user.page.evaluate(() => {
      const x = document.activeElement;
      return x === document.body ? "" : (x.ariaLabel ?? (x.closest("label") ?? x).innerText).trim();
    });
  async function tabTo(name) {
    for (let i = 0; i < 40; i++) {
      await keyboard.press("Tab");
      if ((await focused()).startsWith(name)) return;
    }
    assert.fail(`Tab does not reach ${name}`);
  }
  const y = Array.from({ length: 12 }, (_, i) => i);
  const [ours, theirs] = [y.map((x) => x + (x % 2)), y.map((x) => 2 * x)];

  await tabTo("Paste cells");
  await keyboard.insertText(`y,pred,old\n${lines(12, (i) => `${y[i]},${ours[i]},${theirs[i]}`)}`);
  await tabTo("Score this text");
  await keyboard.press("Enter");
  await user.wait();
  await tabTo("Add a prediction");
  await keyboard.press("Enter");
  await keyboard.press("Shift+Tab");
  await keyboard.press("Shift+Tab");
  assert.equal(await focused(), "Prediction 2");
  await keyboard.press("ArrowDown");
  await user.wait();
  assert.deepEqual(await user.scores(), [expected(y, ours), expected(y, theirs)]);

  for (const title of ["Rows", "Metrics", "Intervals"]) await tabTo(title);
  await keyboard.press("Enter");
  await tabTo("Baseline");
  await keyboard.press("End");
  await tabTo("Download CSV");
  const [file] = await Promise.all([user.page.waitForEvent("download"), keyboard.press("Enter")]);
  const [record] = recordsOf(readFileSync(await file.path()));
  const [row] = scoreModels(y, { ours, theirs }, { baseline: "theirs", metrics: "rmse" });
  assert.deepEqual([record.rmse_diff, record.rmse_p].map(Number), [row.rmse_diff, row.rmse_p]);
});
