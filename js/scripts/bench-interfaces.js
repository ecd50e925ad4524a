// Prints the least seconds of each job in its argument. A job's first input warms up.

import { readFileSync } from "node:fs";
import { load } from "willfit";

/** @typedef {"count" | "check" | "explain" | "trim" | "split" | "select" | "cost"} Call */
/** @type {{ call: Call, options: object, inputs: string[] }[]} */
const jobs = JSON.parse(process.argv[2] ?? "[]");
const willfit = await load();

const least = jobs.map(({ call, options, inputs }) => {
  const times = inputs.map((path) => {
    const text = readFileSync(path, "utf8");
    const input = call === "split" || call === "cost" ? text : JSON.parse(text);
    const start = performance.now();
    willfit[call](input, options);
    return (performance.now() - start) / 1000;
  });
  return Math.min(...times.slice(1));
});
console.log(JSON.stringify(least));
