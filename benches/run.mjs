// Runs the benchmarks that are named, or all of them, and prints a table for each.
// `steps=PATTERN` runs only the cases whose description matches that regular expression.
// `BASELINE` names the built site of another version, with which step rates are compared.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";

import { openSite, ROOT, serveSite } from "../tests/browser/site.mjs";
import * as check from "./check.mjs";
import * as estimate from "./estimate.mjs";
import * as experiments from "./experiments.mjs";
import * as imports from "./imports.mjs";
import * as layout from "./layout.mjs";
import * as majority from "./majority.mjs";
import * as page from "./page.mjs";
import * as steps from "./steps.mjs";
import * as text from "./text.mjs";

const BENCHMARKS = { steps, text, majority, page, layout, imports, experiments, estimate, check };
const site = await openSite({
  "blank.html": `${ROOT}benches/blank.html`,
  "plain.mjs": `${ROOT}benches/plain.mjs`,
  "probe.wasm": `${ROOT}target/wasm32-unknown-unknown/web/examples/probe.wasm`,
});
const baselineDirectory = process.env.BASELINE;
const baselineFiles = baselineDirectory ? readdirSync(baselineDirectory, { recursive: true }) : [];
const baseline = await serveSite(
  Object.fromEntries(baselineFiles.map((name) => [name, `${baselineDirectory}/${name}`])),
);
if (baselineDirectory) site.baselineUrl = baseline.url;
console.log(`${cpus().length} cores of ${cpus()[0].model}, Chromium ${site.browser.version()}`);
for (const argument of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS)) {
  const [name, filter = ""] = argument.split(/=(.*)/);
  const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);
  console.log();
  printRow(BENCHMARKS[name].COLUMNS);
  printRow(BENCHMARKS[name].COLUMNS.map(() => "---"));
  for await (const row of BENCHMARKS[name].measureRows(site, filter)) printRow(row);
}
baseline.close();
await site.close();
