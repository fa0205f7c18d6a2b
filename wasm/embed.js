// Prints a WebAssembly file as a module: the one way of loading it that works in Node, in browsers,
// in workers and through bundlers alike.
import { readFileSync } from "node:fs";
import { encoded } from "./src/encoding.js";

console.log(`export default ${JSON.stringify(encoded(readFileSync(process.argv[2] ?? 0)))};`);
