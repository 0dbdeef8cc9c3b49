// Trials on one core and on all, natively and in the page, and how often their intervals cover exact values.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";

import { ROOT } from "../tests/browser/site.mjs";
import { measureExperimentSeconds, measureMedians, runNative, measureSeconds } from "./measure.mjs";

const CASES = [
  "graph=path:3&tmax=4&start=safe&measure=holding&trials=1e6",
  "graph=ring:12&tmax=20&start=safe&measure=holding&trials=6e4",
  "protocol=random&graph=ring:8&start=random&vary=n=8..128x2&compare=graph=ring,grid,tree&trials=300",
];
/** A case is omitted from the coverage if its experiments would take more steps than this. */
const MAX_STEP_COUNT = 2e9;
const EXPERIMENT_COUNT = 1000;

export const COLUMNS = ["What", "Measured"];

function* measureCoverage() {
  const lines = readFileSync(`${ROOT}tests/reference/expected-times.jsonl`, "utf8").trim().split("\n");
  const exactCases = lines.map((line) => JSON.parse(line)).filter((row) => row.expected_steps < 1e6);
  const directory = mkdtempSync(join(tmpdir(), "tenure-"));
  for (const trials of [3, 5, 10, 30, 100, 1000]) {
    const percentages = exactCases.flatMap(({ scenario, measure, expected_steps: steps }) => {
      if (steps * trials * EXPERIMENT_COUNT > MAX_STEP_COUNT) return [];
      writeFileSync(join(directory, "scenario"), JSON.stringify(scenario));
      const commandArguments = [
        "--measure",
        measure,
        "--trials",
        String(trials),
        "--vary",
        `seed=1..${EXPERIMENT_COUNT}`,
        "--json",
      ];
      const { rows } = JSON.parse(
        runNative("tenure", "sweep", join(directory, "scenario"), ...commandArguments),
      );
      return (
        (100 * rows.filter(({ ci95: [low, high] }) => low <= steps && steps <= high).length) /
        EXPERIMENT_COUNT
      );
    });
    const mean = percentages.reduce((a, b) => a + b) / percentages.length;
    const lowest = Math.min(...percentages);
    const highest = Math.max(...percentages);
    yield [
      `Coverage with ${trials} trials, over ${percentages.length} exact values`,
      `${mean.toFixed(1)}% (${lowest.toFixed(1)} to ${highest.toFixed(1)})`,
    ];
  }
  rmSync(directory, { recursive: true });
}

export async function* measureRows(site, filter) {
  for (const fragment of CASES.filter((fragment) => fragment.match(filter))) {
    const command = fragment.includes("vary") ? "sweep" : "trials";
    const coreCounts = [1, cpus().length];
    const times = await measureMedians([
      ...coreCounts.map(
        (cores) => () =>
          measureSeconds(() => runNative("tenure", command, fragment, "--threads", String(cores))),
      ),
      ...coreCounts.map((cores) => () => measureExperimentSeconds(site, fragment, cores)),
    ]);
    const formatSpeedup = (singleCoreTime, allCoresTime) =>
      `${allCoresTime.toFixed(2)} s, ${(singleCoreTime / allCoresTime).toFixed(2)}× one core`;
    yield [
      `\`${fragment}\``,
      `Command line ${formatSpeedup(times[0], times[1])}; page ${formatSpeedup(times[2], times[3])}`,
    ];
  }
  if ("coverage".match(filter)) yield* measureCoverage();
}
