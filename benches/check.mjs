// The exact check beside Storm, and at its largest sizes. It fails if any value differs from Storm's or from its reference.
// It needs Linux, GNU time and Python 3. `STORM_PYTHON` names a Python that has stormpy; otherwise that is installed in .tools.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";

import { ROOT } from "../tests/browser/site.mjs";
import { computeMedian, installPython, runInTab } from "./measure.mjs";

const STORM_REQUIREMENT = "stormpy==2.0.0";
/** Storm's default precision is 10⁻⁶, and is not a bound. */
const STORM_TOLERANCE = 1e-5;
const REFERENCE_TOLERANCE = 1e-6;
const ROUND_COUNT = 3;
const COMPARED_FIELDS = ["configurations", "worst_convergence", "least_holding", "worst_stabilization"];

/** A text with every operator that the export translates, on identifiers with gaps. */
const OPERATORS_SCENARIO = {
  graph: {
    nodes: 3,
    edges: [
      [0, 1],
      [1, 2],
      [2, 1],
    ],
    directed: true,
    ids: [4, -3, 9],
  },
  protocol: {
    source: `variable level in -2..2
      variable lid in identifiers
      leader when level = 2
      safe when distinct(level) and count(lid <= id) >= 2 or all(abs(level) = 2)
      interaction
        let sum = x.level * 3 - y.level + id(x) / 2
        x.lid <- y.lid <- min(x.lid, y.lid, id(y))
        with probability 2/7: y.level <- sum mod 5 - 2
        else if not Ω? or x.level = y.level then x.level <- max(-2, 2 + sum mod -3)
        else with probability 0.25: y.level <- (y.level + (x.level < 0) + 3) mod 5 - 2`,
  },
};

const LARGEST_CASES = [
  "graph=ring:4&tmax=16",
  "protocol=random&graph=path:3&tmax=6&tshld=8&inverse_p=100",
  "protocol=ranking&graph=complete:12",
];

const PAGE_CASE = { fragment: "graph=ring:4&tmax=9", configurationCount: 60 ** 4 };

export const COLUMNS = ["Case", "Configurations", "Tenure", "Storm", "Less time", "Less memory"];

/**
 * @typedef {Record<string, number | string>} Values Counts and times by their JSON fields.
 * @typedef {{seconds: number, megabytes: number}} Usage CPU time and peak resident memory.
 */

/**
 * Returns the rows of a reference file.
 * @param {string} fileName
 */
function readReferences(fileName) {
  const text = readFileSync(`${ROOT}tests/reference/${fileName}.jsonl`, "utf8");
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/**
 * Runs `tenure check` on a link's fragment or on a scenario, and returns its output and its usage.
 * @param {string | object} scenario
 * @param {string[]} options
 * @returns {Usage & {output: string}}
 */
function runCheck(scenario, options) {
  const isFragment = typeof scenario === "string";
  const command = [`${ROOT}target/release/tenure`, "check", isFragment ? scenario : "-", ...options];
  const { status, stdout, stderr } = spawnSync("time", ["--format", "%U %S %M", ...command], {
    input: isFragment ? "" : JSON.stringify(scenario),
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`${command.join(" ")} failed: ${stderr}`);
  const [userSeconds, systemSeconds, kibibytes] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { output: stdout, seconds: userSeconds + systemSeconds, megabytes: (kibibytes * 1024) / 1e6 };
}

/** Returns the path of a Python that has stormpy. */
function findStormPython() {
  return process.env.STORM_PYTHON ?? installPython("storm", [STORM_REQUIREMENT]);
}

/**
 * Runs Storm on the exported model of `scenario`.
 * @param {string} python
 * @param {object} scenario
 * @param {string[]} options
 * @returns {Usage & Values}
 */
function runStorm(python, scenario, options) {
  using directory = mkdtempDisposableSync(`${tmpdir()}/tenure-`);
  const modelPath = `${directory.path}/model.pm`;
  writeFileSync(modelPath, runCheck(scenario, ["--prism", ...options]).output);
  const output = execFileSync(python, [`${ROOT}benches/storm.py`, modelPath], { encoding: "utf8" });
  return JSON.parse(output.trim().split("\n").at(-1));
}

/**
 * Throws unless each of `fields` that `expected` has is within the relative `tolerance` in `actual`.
 * @param {string} name
 * @param {Values} actual
 * @param {Values} expected
 * @param {number} tolerance
 * @param {string[]} [fields]
 */
function assertValues(name, actual, expected, tolerance, fields = COMPARED_FIELDS) {
  for (const field of fields.filter((field) => field in expected)) {
    const isClose =
      actual[field] === expected[field] || Math.abs(actual[field] / expected[field] - 1) <= tolerance;
    if (!isClose) throw new Error(`${name}: ${field} is ${actual[field]}, expected ${expected[field]}`);
  }
}

/** @param {Usage} usage */
function formatUsage({ seconds, megabytes }) {
  return `${seconds < 0.01 ? "< 0.01" : seconds.toFixed(2)} s, ${Math.round(megabytes).toLocaleString("en")} MB`;
}

/**
 * Checks a case with both tools, and returns its row.
 * @param {string} python
 * @param {{name: string, scenario: object, options?: string[]}} row It may also have reference values.
 */
function compareWithStorm(python, row) {
  const { name, scenario, options = [] } = row;
  const rounds = Array.from({ length: ROUND_COUNT }, () => runCheck(scenario, ["--json", ...options]));
  const report = JSON.parse(rounds[0].output);
  const storm = runStorm(python, scenario, options);
  assertValues(name, report, row, REFERENCE_TOLERANCE);
  assertValues(`${name}, against Storm`, report, storm, STORM_TOLERANCE);
  const seconds = computeMedian(rounds.map((round) => round.seconds));
  const megabytes = computeMedian(rounds.map((round) => round.megabytes));
  return [
    `\`${name}\``,
    report.configurations.toLocaleString("en"),
    formatUsage({ seconds, megabytes }),
    formatUsage(storm),
    // GNU time rounds down to 0.01 s, for each of the user's and the system's time.
    `${Math.floor(storm.seconds / (seconds + 0.02))}×`,
    `${Math.floor(storm.megabytes / megabytes)}×`,
  ];
}

/**
 * Returns the row of a check without Storm.
 * @param {string} name
 * @param {Usage & {output: string}} result
 */
function formatOwnRow(name, result) {
  return [
    name,
    JSON.parse(result.output).configurations.toLocaleString("en"),
    formatUsage(result),
    "",
    "",
    "",
  ];
}

/**
 * Returns the seconds from opening `page` until its check has converged.
 * @param {import("playwright-core").Page} page
 */
async function measurePageSeconds(page) {
  await page.waitForSelector("[data-testid=check][data-value=converges]", { timeout: 300_000 });
  return page.evaluate(() => performance.now() / 1000);
}

/**
 * Yields the rows of each set that matches `filter`: `storm`, `largest`, `page`, `starts` or `export`.
 * @param {object} site
 * @param {string} filter
 */
export async function* measureRows(site, filter) {
  if ("storm".match(filter)) {
    const python = findStormPython();
    for (const row of readReferences("large-checks")) yield compareWithStorm(python, row);
  }
  if ("largest".match(filter)) {
    for (const fragment of LARGEST_CASES)
      yield formatOwnRow(`\`${fragment}\``, runCheck(fragment, ["--json"]));
  }
  if ("page".match(filter)) {
    const { fragment, configurationCount } = PAGE_CASE;
    const seconds = await runInTab(site, `#${fragment}&view=check`, measurePageSeconds);
    const name = `\`${fragment}\`, in the page`;
    yield [name, configurationCount.toLocaleString("en"), `${seconds.toFixed(1)} s`, "", "", ""];
  }
  if ("starts".match(filter)) {
    for (const { name, scenario, measure, expected_steps } of readReferences("expected-times")) {
      const result = runCheck(scenario, ["--json", "--from-start"]);
      assertValues(name, JSON.parse(result.output), { [measure]: expected_steps }, REFERENCE_TOLERANCE, [
        measure,
      ]);
      if (result.seconds >= 1) yield formatOwnRow(`\`${name}\`, from its start`, result);
    }
  }
  if ("export".match(filter)) {
    const python = findStormPython();
    const rows = [
      { name: "operators", scenario: OPERATORS_SCENARIO },
      { name: "operators-from-start", scenario: OPERATORS_SCENARIO, options: ["--from-start"] },
      ...readReferences("checks"),
    ];
    for (const row of rows) yield compareWithStorm(python, row);
  }
}
