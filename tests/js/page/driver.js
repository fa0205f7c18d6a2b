// Works the built page as a user does. N4M_BROWSER is the path of Chromium or Firefox.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { score } from "../../../wasm/src/index.js";
import { openBrowser } from "../browser.js";

const path = (relative) => fileURLToPath(new URL(`../../../${relative}`, import.meta.url));
const downloads = mkdtempSync(join(tmpdir(), "page-"));
const { browser, url, close } = await openBrowser(
  process.env.N4M_BROWSER,
  path("build/page"),
  downloads,
);
after(() => close().then(() => rmSync(downloads, { recursive: true, force: true })));

/** Playwright does not report what Firefox downloads from a blob, so look in the folder. */
async function savedByFirefox() {
  for (let tries = 0; tries < 600; tries++, await setTimeout(100)) {
    const [name, part] = readdirSync(downloads);
    if (!name || part || name.endsWith(".part") || !statSync(join(downloads, name)).size) continue;
    const bytes = readFileSync(join(downloads, name));
    rmSync(join(downloads, name));
    return { name, bytes };
  }
  assert.fail("nothing was saved");
}

export const example = (name) => readFileSync(path(`examples/${name}`), "utf8");

export function columnsOf(csv) {
  const [names, ...rows] = csv
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  return Object.fromEntries(names.map((name, j) => [name, rows.map((row) => Number(row[j]))]));
}

export const lines = (count, line) =>
  Array.from({ length: count }, (_, i) => `${line(i)}\n`).join("");

/** A row of the page's table under its first metrics. */
export function expected(y, p, options) {
  const { n, rmse, mae, bias, r2 } = score(y, p, { metrics: "rmse,mae,bias,r2", ...options });
  return [n, rmse, mae, bias, r2];
}

const surprises = [];

async function newTab(options) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => surprises.push(error));
  page.on("console", (message) => message.type() === "error" && surprises.push(message.text()));
  page.on("request", (request) => {
    if (![url, "blob:", "data:"].some((start) => request.url().startsWith(start)))
      surprises.push(request.url());
  });
  return page;
}

let usualTab; // loading the page anew takes much less time than opening a tab

/** The test fails if the page logs an error, or asks for anything but its own files. */
export async function visit(t, options) {
  const page = options ? await newTab(options) : (usualTab ??= await newTab());
  t.after(async () => {
    if (options) await page.close();
    assert.deepEqual(surprises.splice(0), []);
  });
  await page.goto(url);
  const user = new User(page);
  await user.wait();
  return user;
}

class User {
  constructor(page) {
    this.page = page;
  }

  wait = () => this.page.waitForFunction(() => document.querySelector("#results[aria-busy=false]"));
  field = (label) => this.page.getByLabel(label, { exact: true });
  button = (name) => this.page.getByRole("button", { name, exact: true });
  text = async (selector) => (await this.page.textContent(selector)).replace(/\s+/g, " ").trim();
  texts = async (selector) =>
    (await this.page.locator(selector).allTextContents()).map((x) => x.trim());
  unfold = (title) => this.page.locator("summary", { hasText: title }).click();

  /** What the page says is wrong with a field. */
  hint = async (label) => this.text(`#${await this.field(label).getAttribute("aria-describedby")}`);

  /** With all digits. */
  scores = () =>
    this.page.$$eval("#scores tbody tr:not(.group)", (rows) =>
      rows.map((row) => [...row.querySelectorAll("data")].map(({ value }) => Number(value))),
    );

  /** Acts, and waits until the page has taken a source or told why not. */
  async #answered(act) {
    await this.page.evaluate(() => {
      window.answer = new Promise((resolve) => {
        const watch = { subtree: true, childList: true, characterData: true };
        new MutationObserver(() => resolve()).observe(document.querySelector(".summary"), watch);
      });
    });
    await act();
    await this.page.evaluate(() => window.answer);
    await this.wait();
  }

  open(content, name = "f.csv") {
    const file = { name, mimeType: "text/csv", buffer: Buffer.from(content) };
    return this.#answered(() => this.page.setInputFiles("#file", file));
  }

  drop(content) {
    const send = (text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "dropped.csv"));
      document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    };
    return this.#answered(() => this.page.evaluate(send, content));
  }

  /** Through the browser's own clipboard. */
  async paste(text, target = "main") {
    await this.page.evaluate((text) => {
      const fill = (event) => {
        event.preventDefault();
        event.clipboardData.setData("text/plain", text);
        event.clipboardData.setData("text/html", "<table><tr><td>1</td></tr></table>");
      };
      document.addEventListener("copy", fill, { once: true });
    }, text);
    await this.page.locator(target).press("ControlOrMeta+c");
    return this.#answered(() => this.page.keyboard.press("ControlOrMeta+v"));
  }

  async submitTyped() {
    return this.#answered(() => this.button("Score this text").click());
  }

  async choose(label, option) {
    await this.field(label).selectOption(option);
    await this.wait();
  }

  async type(label, text) {
    await this.field(label).fill(text);
    await this.field(label).blur();
    await this.wait();
  }

  async tick(name) {
    await this.page.getByRole("checkbox", { name }).click();
    await this.wait();
  }

  async press(name) {
    await this.button(name).click();
    await this.wait();
  }

  async addPrediction(number, column) {
    await this.press("Add a prediction");
    await this.choose(`Prediction ${number}`, column);
  }

  async addFilter(number, column, operator, value) {
    await this.press("Add a filter");
    await this.choose(`Column of filter ${number}`, column);
    await this.choose(`Test of filter ${number}`, operator);
    await this.type(`Value of filter ${number}`, value);
  }

  async download(name) {
    if (browser.browserType().name() === "firefox")
      return this.button(name).click().then(savedByFirefox);
    const [file] = await Promise.all([
      this.page.waitForEvent("download"),
      this.button(name).click(),
    ]);
    return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
  }

  /** What a paste in another program would get. */
  async clipboard() {
    await this.page.evaluate(() => {
      const read = (event) => {
        event.stopPropagation();
        const [text, html] = ["plain", "html"].map((x) => event.clipboardData.getData(`text/${x}`));
        window.pasted = { text, html };
      };
      window.addEventListener("paste", read, { once: true, capture: true });
    });
    await this.page.keyboard.press("ControlOrMeta+v");
    return this.page.evaluate(() => window.pasted);
  }
}
