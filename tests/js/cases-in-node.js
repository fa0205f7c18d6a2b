import { createInterface } from "node:readline";
import { runCase } from "./run-case.js";

for await (const line of createInterface({ input: process.stdin })) console.log(runCase(line));
