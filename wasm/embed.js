// Prints a WebAssembly file as a module: the one way of loading it that works in Node, in browsers,
// in workers and through bundlers alike.
import { readFileSync } from "node:fs";

const base64 = readFileSync(process.argv[2] ?? 0).toString("base64");
console.log(`/** @type {string} */\nexport const base64 = "${base64}";`);
