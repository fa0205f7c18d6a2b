// The packed package, installed into a project of its own. CHROMIUM is the browser's path.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { openBrowser } from "./browser.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const project = mkdtempSync(join(tmpdir(), "n4m-stats-"));
after(() => rmSync(project, { recursive: true }));

const run = (command, ...words) =>
  execFileSync(command, words, { cwd: project, encoding: "utf8" }).trim();
const tool = (name, ...words) => run(join(root, "node_modules/.bin", name), ...words);
const write = (name, text) => writeFileSync(join(project, name), text);

write("package.json", '{"type": "module"}');
const tarball = run("npm", "pack", "--silent", join(root, "build/npm"));
run("npm", "install", "--silent", "--offline", "--no-audit", tarball);
const installed = join(project, "node_modules/n4m-stats");

const CALL = "score([1, 3, 5, 7], [2, 2, 6, 6]).r2";

test("is small, passes publint, and depends on nothing", () => {
  assert.ok(statSync(join(project, tarball)).size < 150_000);
  tool("publint", "--strict", tarball);
  assert.equal(JSON.parse(readFileSync(join(installed, "package.json"))).dependencies, undefined);
});

test("works in Node", () => {
  write("node.js", `import { score } from "n4m-stats"; console.log(${CALL});`);
  assert.equal(run("node", "node.js"), "0.8");
});

test("satisfies a strict TypeScript consumer", () => {
  write(
    "consumer.ts",
    `import { Accumulator, N4mError, rankModels, rSquared, score, scoreGroups, type Scores } from "n4m-stats";
    export const one: number = ${CALL} + rSquared([1, 2], new Float32Array(2));
    export const each: number[] = score([[1, 2]], [[1, 3]], { metrics: ["rmse"] }).rmse;
    export const key: string | null = scoreGroups([1], [null], ["a"], { nanPolicy: "omit" })[0].key;
    export const streamed: Scores = new Accumulator().update([1], [2]).result();
    export const status = (error: N4mError): number => error.status;
    export const crps: number = score([1], { members: [[1, 2]] }, { meanOver: [new Date()] }).crps;
    export const best: boolean = rankModels(null, { a: [1] }, { time: [1] })[0].couldBeBest;
    // @ts-expect-error: quantiles have levels
    score([1], { quantiles: [[1]] });
    // @ts-expect-error: text is no number
    score(["1"], [1]);
    // @ts-expect-error: there is no such metric
    score([1], [1]).rmsd;`,
  );
  tool("tsc", "--strict", "--noEmit", "--module", "nodenext", "--lib", "es2022", "consumer.ts");
});

for (const [how, from, folder] of [
  ["from a plain module script", "./node_modules/n4m-stats/src/index.js", "."],
  ["through Vite", "n4m-stats", "dist"],
])
  test(`works in a page and its worker ${how}`, async () => {
    write("index.html", '<script type="module" src="./main.js"></script>');
    write("worker.js", `import { score } from "${from}"; onmessage = () => postMessage(${CALL});`);
    write(
      "main.js",
      `import { score } from "${from}";
      const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      worker.onmessage = ({ data }) => (document.title = [data, ${CALL}]);
      worker.postMessage("");`,
    );
    if (folder === "dist") tool("vite", "build");
    const { browser, url, close } = await openBrowser(process.env.CHROMIUM, join(project, folder));
    try {
      const page = await browser.newPage();
      await page.goto(url);
      await page.waitForFunction(() => document.title);
      assert.equal(await page.title(), "0.8,0.8");
    } finally {
      await close();
    }
  });
