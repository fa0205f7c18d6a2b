// Serves a folder on loopback, and starts headless Chromium.
import { once } from "node:events";
import { createServer } from "node:http";
import { chromium } from "playwright-core";
import sirv from "sirv";

export async function openBrowser(executablePath, folder) {
  const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
  const server = createServer(sirv(folder, { dev: true })).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    browser,
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => browser.close().finally(() => server.close()),
  };
}
