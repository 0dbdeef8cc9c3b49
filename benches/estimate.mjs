// The estimate's speed in the page, and its accuracy on the reference values.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

import { ROOT } from "../tests/browser/site.mjs";
import { runInTab } from "./measure.mjs";

const GRAPHS = ["ring:12", "ring:100", "grid:10x10", "ring:1000", "grid:32x32", "regular:1000,3"];
const SEED_COUNT = 5;
/** Reference values are rounded to this. */
const ROUNDING = 0.0005;

export const COLUMNS = ["What", "Measured"];

async function measureEstimateTimes(page) {
  const measureTimeUntil = async (selector) => {
    const isPresent = (selector) => document.querySelector(selector) && performance.now() / 1000;
    return `${(await (await page.waitForFunction(isPresent, selector, { polling: 20, timeout: 300_000 })).jsonValue()).toFixed(1)} s`;
  };
  const doneSelector = "[data-testid=estimate-state][data-value=done]";
  const times = [
    await measureTimeUntil("[data-testid=estimate-state][data-value]"),
    await measureTimeUntil(`[data-testid=estimate], ${doneSelector}`),
    await measureTimeUntil(doneSelector),
  ];
  return times.join(", ");
}

/**
 * Estimates each holding time of some reference files.
 * @param {string[]} fileNames
 * @param {number} seedCount
 * @returns {{expected: number, error: number, isCovered: boolean}[]} In log₁₀. A missing estimate has an infinite error.
 */
function estimateReferences(fileNames, seedCount) {
  const cases = fileNames
    .flatMap((name) => readFileSync(`${ROOT}tests/reference/${name}.jsonl`, "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line))
    .map((row) => ({ ...row, expected: row.log10_steps ?? Math.log10(row.expected_steps) }))
    .filter(({ measure, expected }) => measure !== "convergence" && !Number.isNaN(expected));
  const estimate = ({ scenario, expected }, seed) => {
    const input = JSON.stringify({ ...scenario, seed });
    const output = execFileSync(`${ROOT}target/release/tenure`, ["estimate", "-", "--json"], {
      input,
      stdio: "pipe",
    });
    const { log10_steps, interval } = JSON.parse(output);
    const isCovered = interval?.[0] - ROUNDING <= expected && expected <= interval[1] + ROUNDING;
    return { expected, error: Math.abs((log10_steps ?? Infinity) - expected), isCovered };
  };
  return cases.flatMap((row) => Array.from({ length: seedCount }, (_, index) => estimate(row, index + 1)));
}

/** Yields a row for the short and for the long times of each set of reference values. */
function* measureAccuracy() {
  const resultsByTitle = {
    "Reference values": estimateReferences(
      ["expected-times", "rare-holding-times", "virus-holding-times"],
      SEED_COUNT,
    ),
    "Generated cases": estimateReferences(["generated-holding-times"], 1),
  };
  const describeCoverage = (results) =>
    `covers in ${results.filter(({ isCovered }) => isCovered).length} of ${results.length}`;
  for (const [title, results] of Object.entries(resultsByTitle)) {
    const { short, long } = Object.groupBy(results, ({ expected }) => (expected <= 15 ? "short" : "long"));
    const worstError = Math.max(...short.map(({ error }) => error));
    const worstPercentage = Math.max(...long.map(({ error, expected }) => (100 * error) / expected));
    yield [
      `${title} up to 10¹⁵`,
      `worst error ${worstError.toFixed(3)} in log₁₀; ${describeCoverage(short)}`,
    ];
    yield [
      `${title} beyond`,
      `worst error ${worstPercentage.toFixed(2)}% of log₁₀; ${describeCoverage(long)}`,
    ];
  }
}

export async function* measureRows(site, filter) {
  for (const graph of GRAPHS.filter((graph) => graph.match(filter))) {
    yield [
      `\`${graph}\`: the bounds, a first estimate, the last`,
      await runInTab(site, `#graph=${graph}`, measureEstimateTimes),
    ];
  }
  if ("accuracy".match(filter)) yield* measureAccuracy();
}
