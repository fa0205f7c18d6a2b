// What leaves the page: tables, plots and the command, which is run here.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertCommandGivesTable, recordsOf, runInShell } from "./command.js";
import { lines, visit } from "./driver.js";

const LABELS = ["007", "<img src=x>", "=1+1", "@a;b", "Müller\u0007"];
const AWKWARD = {
  name: "-it's $(touch x).csv",
  bytes:
    "<b>site</b>\ty `touch y`\t-pred'\u001b\n" +
    LABELS.map((label, i) => `${label}\t${i}\t${i + 0.1}\n${label}\t9\t${i}\n`).join(""),
};

test("keeps names as text in the page, a spreadsheet, a plot and the command", async (t) => {
  const user = await visit(t);
  await user.open(AWKWARD.bytes, AWKWARD.name);
  await user.choose("Truth", "y `touch y`");
  await user.choose("Group by", "<b>site</b>");
  assert.deepEqual(await user.texts("#scores tr > :first-child"), [
    "<b>site</b>",
    "All rows",
    ...LABELS,
  ]);
  assert.equal(await user.page.locator("img, #scores b").count(), 0);
  assert.doesNotMatch(await user.page.textContent("#command"), /[^\P{Cc}\n]/u);
  await assertCommandGivesTable(user, AWKWARD, runInShell);

  await user.press("Copy table");
  const { text, html } = await user.clipboard();
  const inert = ["All rows", "007", "<img src=x>", "'=1+1", "'@a;b", "Müller\u0007"];
  assert.deepEqual(
    recordsOf(text).map((record) => record["<b>site</b>"]),
    inert,
  );
  assert.match(html, /<td [^>]*mso-number-format[^>]*>007</);
  assert.doesNotMatch(html, /<img|>[=@]/);

  const workbook = { ...(await user.download("Download for Excel")), name: "scores.xlsx" };
  const read =
    "import json, openpyxl; sheet = openpyxl.load_workbook('scores.xlsx').active; " +
    "print(json.dumps([[(x.data_type, x.value) for x in sheet[c][2:5]] for c in 'CG']))";
  const [labels, errors] = JSON.parse((await runInShell(`python -c "${read}"`, workbook)).out);
  assert.deepEqual(
    labels,
    LABELS.slice(0, 3).map((label) => ["s", label]),
  );
  assert.deepEqual(
    errors,
    (await user.scores()).slice(1, 4).map((row) => ["n", row[1]]),
  );

  const svg = String((await user.download("Save SVG of the agreement plot")).bytes);
  const words = await user.page.evaluate((markup) => {
    const picture = new DOMParser().parseFromString(markup, "image/svg+xml");
    return [...picture.querySelectorAll("text, parsererror")].map((x) => x.textContent);
  }, svg);
  assert.deepEqual(words.slice(0, 5), ["<b>site</b>:", ...LABELS.slice(0, 4)]);
});

test("shows a command that reads a file as the page did", async (t) => {
  const user = await visit(t);
  const text =
    "Ort;w;y;pred\nKöln;1;1.234;1.300\nKöln;2;987;950\nKöln;0;5;6\n;1;<LOQ;2\n;3;7;9\nUlm, Ost;1;1;9\n";
  const file = { name: "lab.csv", bytes: Buffer.from(text, "latin1") };
  await user.open(file.bytes, file.name);
  await user.choose("Encoding", "cp1252");
  await user.press("The decimal mark is a comma");
  await user.press("Leave out 1 row");
  await user.choose("Group by", "Ort");
  await user.choose("Weights", "w");
  await user.unfold("Rows");
  await user.addFilter(1, "Ort", "≠", "Ulm, Ost");
  assert.match(await user.text("#status"), /3 rows scored.*1 line left out for a weight of 0/);
  await assertCommandGivesTable(user, file);

  const bare = { name: "bare.txt", bytes: Buffer.from("\ufeff1\t2\n3\t5\n4\t4.5\n", "utf16le") };
  await user.open(bare.bytes, bare.name);
  await user.choose("Truth", "Column 1");
  await user.choose("Prediction", "Column 2");
  await assertCommandGivesTable(user, bare);
});

test("shows a command that gives the same intervals", async (t) => {
  const user = await visit(t);
  await user.addPrediction(2, "fat_ref");
  await user.unfold("Intervals");
  await user.choose("Baseline", "fat_ref");
  await user.choose("Confidence level", "90%");
  await user.type("Seed", "7");
  await user.type("Block length", "4");
  await user.unfold("command line");
  const file = await user.download("Download the data");
  await assertCommandGivesTable(user, file);

  await user.choose("Group by", "None");
  await user.choose("Clusters", "protein_true");
  await assertCommandGivesTable(user, file);
});

test("gives the mean over a column, and which predictions could be the best", async (t) => {
  const user = await visit(t);
  const row = (i) => `u${(i * 5) % 12},${i},${2 * i},${i + (i % 3)},${i + 2 - (i % 3)}`;
  const file = { name: "f.csv", bytes: `unit,y,pred_far,pred_a,pred_b\n${lines(48, row)}` };
  await user.open(file.bytes);
  await user.choose("Mean over", "unit");
  assert.match(await user.text("#scores thead"), /n ?Series ?RMSE/);
  await assertCommandGivesTable(user, file);
  await user.unfold("Intervals");
  await user.choose("Find the best by", "MAE");
  assert.deepEqual(await user.texts("#scores tbody th"), ["pred_a", "pred_b", "pred_far"]);
  assert.deepEqual(await user.texts("#scores td:nth-child(3)"), ["yes", "yes", "no"]);
  await assertCommandGivesTable(user, file);
});
