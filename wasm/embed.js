// Prints a WebAssembly file as a module: the one way of loading it that works in Node, in browsers,
// in workers and through bundlers alike. Hex keeps repeats aligned, so it gzips a fifth smaller than
// base64.
import { readFileSync } from "node:fs";

const hex = readFileSync(process.argv[2] ?? 0).toString("hex");
console.log(`/** @type {string} */\nexport const hex = "${hex}";`);
