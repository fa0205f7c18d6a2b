// Runs the commands that the page shows, and holds the page's table to theirs.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import Papa from "papaparse";

const python = spawn("python", [fileURLToPath(new URL("command.py", import.meta.url))], {
  stdio: ["pipe", "pipe", "inherit"],
});
const replies = createInterface(python.stdout)[Symbol.asyncIterator]();
after(() => python.stdin.end());

export const recordsOf = (csv) =>
  Papa.parse(String(csv), { header: true, skipEmptyLines: true }).data;

/** In a folder that holds only the file, and must get no other. */
async function beside({ name, bytes }, run) {
  const folder = mkdtempSync(join(tmpdir(), "page-"));
  try {
    writeFileSync(join(folder, name), bytes);
    const outcome = await run(folder);
    assert.deepEqual(readdirSync(folder), [name]);
    return outcome;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Gives its status, and its output as `out` and `err`. */
export const runCommand = (line, file) =>
  beside(file, async (folder) => {
    python.stdin.write(`${JSON.stringify([folder, line])}\n`);
    return JSON.parse((await replies.next()).value);
  });

/** Slower, but it tests the quoting too. */
export const runInShell = (line, file) =>
  beside(file, async (cwd) => {
    const { stdout, stderr } = await promisify(execFile)("bash", ["--norc", "-c", line], { cwd });
    return { status: 0, out: stdout, err: stderr };
  });

// The two may write a number otherwise, and the command calls “Column 2” just 2.
const valueOf = (cell) =>
  /^(Column )?-?\d+(\.\d+)?(e.\d+)?$/.test(cell) ? +cell.replace("Column", "") : cell;

/** Both the download and the numbers in view. */
export async function assertCommandGivesTable(user, file, run = runCommand) {
  const commands = (await user.page.textContent("#command")).split("\n");
  const theirs = [];
  for (const line of commands) {
    const { status, out, err } = await run(`${line} --format csv`, file);
    assert.equal(status, 0, `${line}\n${err}`);
    theirs.push(...recordsOf(out));
  }
  const ours = recordsOf((await user.download("Download CSV")).bytes);
  // The page lists S2 before S10.
  const [group] = Object.keys(theirs.at(-1));
  const place = (record) => ours.findIndex((x) => x[group] === (record[group] ?? "All rows"));
  if (commands.length > 1) theirs.sort((a, b) => place(a) - place(b));
  const values = (record, names) => names.map((name) => [name, valueOf(record[name])]);
  assert.equal(ours.length, theirs.length, commands[0]);
  for (const [i, record] of theirs.entries()) {
    const names = Object.keys(record);
    assert.deepEqual(values(ours[i], names), values(record, names), commands.at(-1));
  }

  const inView = await user.page.$$eval("#scores tbody tr:not(.group, .difference)", (rows) =>
    rows.map((row) => [...row.querySelectorAll("data")].map(({ value }) => Number(value))),
  );
  assert.equal(inView.length, theirs.length);
  for (const [i, numbers] of inView.entries()) {
    const given = Object.values(theirs[i]).map((cell) => Number(cell.replace("Inf", "Infinity")));
    for (const number of numbers) assert.ok(given.includes(number), `${number} of ${commands[0]}`);
  }
}
