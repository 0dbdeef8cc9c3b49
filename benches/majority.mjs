// Approximate majority on complete graphs, from an even split to consensus, beside ppsim and batss.
// `MAJORITY_PYTHON` names a Python that has both; otherwise they are installed in .tools.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

import { ROOT } from "../tests/browser/site.mjs";
import {
  installPython,
  measureExperimentSeconds,
  measureMedians,
  measureSeconds,
  runInTab,
  runNative,
} from "./measure.mjs";

const PEER_REQUIREMENTS = ["ppsim==1.0.2", "batss==1.0.4"];
/** Each measurement is the mean over the seeds from 1 to `runCount`, or over `trialCount` trials. */
const CASES = [
  { agentCount: 1e4, runCount: 20, trialCount: 1000 },
  { agentCount: 1e5, runCount: 6, trialCount: 100 },
  { agentCount: 1e6, runCount: 3, trialCount: 10 },
];
/** A run that has not converged after this many steps for each agent has ended with every agent undecided. */
const MAX_STEPS_PER_AGENT = 60;

export const COLUMNS = ["Agents", "ppsim", "batss", "Command line", "Page, Experiment", "Page, Watch"];

/**
 * @typedef {{fragment: string, step: string, digest: string}} ConvergedRun
 */

/**
 * Returns the mean seconds of a run of the Python package `peer`.
 * @param {string} python
 * @param {string} peer
 * @param {number} agentCount
 * @param {number[]} seeds
 */
function measurePeer(python, peer, agentCount, seeds) {
  const commandArguments = [`${ROOT}benches/majority.py`, peer, agentCount, ...seeds].map(String);
  return JSON.parse(execFileSync(python, commandArguments, { encoding: "utf8" })).seconds / seeds.length;
}

/**
 * Runs `fragment` to consensus in a process of its own.
 * @param {string} fragment
 * @returns {ConvergedRun}
 */
function runToConsensus(fragment) {
  const { stopped, step, digest } = JSON.parse(runNative("tenure", "run", fragment, "--json"));
  assert.equal(stopped, "safe", fragment);
  return { fragment, step, digest };
}

/**
 * Runs in the page. Returns the mean seconds from following the link of each of `runs` until its digest is shown.
 * @param {ConvergedRun[]} runs
 */
async function measureLinks(runs) {
  const start = performance.now();
  for (const { fragment, step, digest } of runs) {
    location.hash = `${fragment}&at=${step}`;
    await new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (document.querySelector("[data-testid=digest]")?.dataset.value !== digest) return;
        observer.disconnect();
        resolve();
      });
      observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    });
  }
  return (performance.now() - start) / 1000 / runs.length;
}

/**
 * Returns the result of `measureLinks` in a tab that has opened `fragment`.
 * @param {object} site
 * @param {string} fragment
 * @param {ConvergedRun[]} runs
 */
function measureWatchView(site, fragment, runs) {
  return runInTab(site, `#${fragment}&at=1`, async (page) => {
    await page.locator("[data-testid=step][data-value='1']").waitFor();
    return page.evaluate(measureLinks, runs);
  });
}

/**
 * @param {object} site
 * @param {string} filter
 */
export async function* measureRows(site, filter) {
  const python = process.env.MAJORITY_PYTHON ?? installPython("majority", PEER_REQUIREMENTS);
  for (const { agentCount, runCount, trialCount } of CASES) {
    const fragment = `protocol=majority&graph=complete:${agentCount}`;
    if (!fragment.match(filter)) continue;
    const seeds = Array.from({ length: runCount }, (_, index) => index + 1);
    const runAllSeeds = () => seeds.map((seed) => runToConsensus(`${fragment}&seed=${seed}`));
    const runs = runAllSeeds();
    const experiment = `${fragment}&trials=${trialCount}&max-steps=${MAX_STEPS_PER_AGENT * agentCount}`;
    const [ppsim, batss, ...own] = await measureMedians([
      () => measurePeer(python, "ppsim", agentCount, seeds),
      () => measurePeer(python, "batss", agentCount, seeds),
      () => measureSeconds(runAllSeeds) / runCount,
      async () => (await measureExperimentSeconds(site, experiment, 1)) / trialCount,
      () => measureWatchView(site, fragment, runs),
    ]);
    const formatTime = (seconds) => `${(1000 * seconds).toFixed(seconds < 0.1 ? 1 : 0)} ms`;
    const formatWithRatio = (seconds) =>
      `${formatTime(seconds)}, ${(Math.min(ppsim, batss) / seconds).toFixed(1)}×`;
    yield [
      agentCount.toLocaleString("en"),
      formatTime(ppsim),
      formatTime(batss),
      ...own.map(formatWithRatio),
    ];
  }
}
