import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { openBrowser } from "./browser.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const { browser, url, close } = await openBrowser(process.argv[2], root);
try {
  const page = await browser.newPage();
  await page.goto(`${url}tests/js/run-case.js`);
  const outcomes = await page.evaluate(
    async (lines) => {
      const { runCase } = await import("/tests/js/run-case.js");
      return lines.trim().split("\n").map(runCase).join("\n");
    },
    await text(process.stdin),
  );
  console.log(outcomes);
} finally {
  await close();
}
