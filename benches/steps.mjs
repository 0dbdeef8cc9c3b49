// Millions of steps a second with skipping off: the page beside plain JavaScript and the baseline, and the command line.
import { runCommandAsJson } from "../tests/browser/site.mjs";
import { listEdges, measureMedians, runNative, measureSeconds } from "./measure.mjs";

/** The steps that are not timed, in the page and on the command line. */
const WARMUP_STEP_COUNT = 2e7;
/** The same for `path:30000`, whose first steps are unlike the rest. */
const LONG_WARMUP_STEP_COUNT = 1e8;
/** The steps that are timed on the command line. */
const COMMAND_STEP_COUNT = 5e7;
/** The steps that are timed in plain JavaScript. */
const PLAIN_STEP_COUNT = 1e7;
/** In each round the page plays for this long, and is then timed for twice as long. */
const SETTLING_MS = 200;
const PLAIN_FUNCTIONS = {
  id: "runId",
  random: "runRandom",
  elimination: "runElimination",
  ranking: "runRanking",
};
const P_RD_PREFIX = "protocol=random&";
const CASES = [
  ...["ring:12", "complete:12", "regular:1000,4", "complete:300", "torus:100x100", "gnp:10000,0.002"].flatMap(
    (graph) => [
      ["Holding", graph, "start=safe"],
      ["Holding", graph, `${P_RD_PREFIX}start=safe`],
    ],
  ),
  ["Converging", "ring:1000", "start=false-id&tmax=1e9"],
  ["Converging", "path:30000", "start=all-leaders"],
  ["Converging", "ring:1000", `${P_RD_PREFIX}start=all-leaders`],
  ["Virus", "ring:1000", `${P_RD_PREFIX}start=safe&tshld=1e9&inverse_p=1e4`],
  ["Virus", "ring:12", `${P_RD_PREFIX}start=safe&inverse_p=1e3`],
  ["Tiny tmax", "ring:12", "tmax=12"],
  ["Tiny tmax", "ring:12", "tmax=8"],
  ["Tiny tmax", "ring:12", "tmax=5"],
  ["Tiny tmax", "ring:1000", "tmax=10"],
  ["Tiny tmax", "grid:10x10", "tmax=24"],
  ["Tiny tmax", "ring:12", `${P_RD_PREFIX}tmax=12&tshld=100&inverse_p=100`],
  ["Tiny tmax", "ring:12", `${P_RD_PREFIX}tmax=6&tshld=20&inverse_p=20`],
  ["Large", "torus:250x400", "start=safe"],
  ["Large", "regular:100000,4", "start=safe"],
  ["Large", "regular:100000,4", `${P_RD_PREFIX}start=safe`],
];

export const RATE_COLUMNS = ["Plain JS", "Page", "Ratio", "Of the baseline", "Command line"];
export const COLUMNS = ["Case", "Graph", "Settings", ...RATE_COLUMNS];

/**
 * @typedef {object} Subject Something whose rate is measured in turns with the others.
 * @property {() => Promise<number>} measure Returns millions of steps a second.
 * @property {() => Promise<void>} [close]
 */

/**
 * Opens the page at `siteUrl`, which is paused except while it is measured.
 * @param {{browser: import("playwright-core").Browser}} site
 * @param {string} siteUrl
 * @param {string} link
 * @param {number} warmupStepCount
 * @returns {Promise<Subject>}
 */
async function openPage(site, siteUrl, link, warmupStepCount) {
  const page = await site.browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(`${siteUrl}#${link}&skip=off&speed=max`);
  const isWarm = (count) => document.querySelector("[data-testid=step]")?.dataset.value > count;
  await page.waitForFunction(isWarm, warmupStepCount);
  await page.getByText("Laying out…").waitFor({ state: "detached" });
  const togglePlayback = () => page.getByTestId("play").dispatchEvent("click");
  await togglePlayback();
  // A running estimate would take a core from the other subjects.
  await Promise.all(page.workers().map((worker) => worker.evaluate(closeEstimateWorker).catch(() => {})));
  const measure = async () => {
    await togglePlayback();
    return page.evaluate(measureReadoutRate, SETTLING_MS).finally(togglePlayback);
  };
  return { measure, close: () => page.close() };
}

/** Runs in a worker, and ends it if it computes the estimate. */
function closeEstimateWorker() {
  if (globalThis.name === "estimate") globalThis.close();
}

/**
 * Runs in the page, and returns millions of steps a second between two updates of the step readout.
 * @param {number} settlingMs
 * @returns {Promise<number>}
 */
async function measureReadoutRate(settlingMs) {
  const step = document.querySelector("[data-testid=step]");
  const readAfter = async (delayMs) => {
    await new Promise((resolve) => setTimeout(resolve, delayMs));
    await new Promise((resolve) => new MutationObserver(resolve).observe(step, { attributes: true }));
    return { timeMs: performance.now(), step: Number(step.dataset.value) };
  };
  const first = await readAfter(settlingMs);
  const last = await readAfter(2 * settlingMs);
  return (last.step - first.step) / (last.timeMs - first.timeMs) / 1e3;
}

/**
 * Opens a tab with the function `name` of plain.mjs.
 * @param {{browser: import("playwright-core").Browser, url: string}} site
 * @param {string} name
 * @param {number[]} arcs
 * @param {Record<string, number>} parameters
 * @returns {Promise<Subject>}
 */
async function openPlainJavaScript(site, name, arcs, parameters) {
  const page = await site.browser.newPage();
  await page.goto(`${site.url}blank.html`);
  await page.evaluate(
    async ([name, text, parameters]) => {
      const run = (await import("./plain.mjs"))[name];
      const arcs = Uint32Array.from(JSON.parse(text));
      globalThis.runSteps = (stepCount) => run(parameters.N, arcs, parameters, stepCount);
      for (let warmupRound = 0; warmupRound < 3; warmupRound++) globalThis.runSteps(2e6);
    },
    [name, JSON.stringify(arcs), parameters],
  );
  const measureRate = (stepCount) => {
    const start = performance.now();
    globalThis.runSteps(stepCount);
    return stepCount / (performance.now() - start) / 1e3;
  };
  return { measure: () => page.evaluate(measureRate, PLAIN_STEP_COUNT), close: () => page.close() };
}

/**
 * Measures one case, and returns its cells for `RATE_COLUMNS`.
 * @param {{baselineUrl?: string}} site
 * @param {{name: string, graph: string, link: string, baselineLink: string}} benchmarkCase `name` is that of the
 *   bundled protocol whose plain JavaScript is the peer.
 * @returns {Promise<string[]>}
 */
export async function measureStepRates(site, { name, graph, link, baselineLink }) {
  const entries = Object.entries(runCommandAsJson("run", link, "--steps", "0").parameters);
  const parameters = Object.fromEntries(entries.map(([key, value]) => [key, Number(value)]));
  const arcs = listEdges(graph).flatMap(([a, b]) => [a, b, b, a]);
  const warmupStepCount = graph.startsWith("path") ? LONG_WARMUP_STEP_COUNT : WARMUP_STEP_COUNT;
  const timeCommand = (steps) =>
    measureSeconds(() => runNative("tenure", "run", link, "--no-skip", "--steps", steps));
  const measureCommand = async () =>
    COMMAND_STEP_COUNT /
    1e6 /
    (timeCommand(warmupStepCount + COMMAND_STEP_COUNT) - timeCommand(warmupStepCount));
  const subjects = [
    { measure: measureCommand },
    await openPlainJavaScript(site, PLAIN_FUNCTIONS[name], arcs, parameters),
    await openPage(site, site.url, link, warmupStepCount),
  ];
  if (site.baselineUrl) subjects.push(await openPage(site, site.baselineUrl, baselineLink, warmupStepCount));
  const [command, plain, page, baseline] = await measureMedians(subjects.map(({ measure }) => measure));
  for (const { close } of subjects) await close?.();
  const percentage = baseline ? `${Math.round((100 * page) / baseline)}%` : "–";
  return [plain.toFixed(0), page.toFixed(0), `${(page / plain).toFixed(1)}×`, percentage, command.toFixed(0)];
}

export async function* measureRows(site, filter) {
  for (const [kind, graph, settings] of CASES.filter((caseFields) => caseFields.join(" ").match(filter))) {
    const link = `graph=${graph}&${settings}`;
    const isRandom = settings.startsWith(P_RD_PREFIX);
    const description = isRandom ? `P_RD \`${settings.slice(P_RD_PREFIX.length)}\`` : `P_ID \`${settings}\``;
    const rates = await measureStepRates(site, {
      name: isRandom ? "random" : "id",
      graph,
      link,
      baselineLink: link,
    });
    yield [kind, `\`${graph}\``, description, ...rates];
  }
}
