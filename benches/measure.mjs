// Timing helpers that the benchmarks share.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

import { ROOT } from "../tests/browser/site.mjs";

const ROUND_COUNT = Number(process.env.ROUNDS ?? 3);

export function computeMedian(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Returns the median of each measurement. The rounds are interleaved, so that machine load affects all equally. */
export async function measureMedians(measurements) {
  const results = measurements.map(() => []);
  for (let round = 0; round < ROUND_COUNT; round++) {
    for (const [index, measure] of measurements.entries()) results[index].push(await measure());
  }
  return results.map(computeMedian);
}

/** Runs a program of target/release, and returns what it prints. */
export function runNative(program, ...commandArguments) {
  return execFileSync(`${ROOT}target/release/${program}`, commandArguments, {
    encoding: "utf8",
    maxBuffer: 1e9,
    stdio: "pipe",
  });
}

export function measureSeconds(task) {
  const start = performance.now();
  task();
  return (performance.now() - start) / 1000;
}

/** Returns the edges of the generator `graph`, as pairs of agent indices. */
export function listEdges(graph) {
  const lines = runNative("tenure", "graph", graph, "--export", "edges").split("\n");
  return lines.filter((line) => /^\d+ \d+$/.test(line)).map((line) => line.split(" ").map(Number));
}

/** Opens `relativeUrl` in a new tab, returns the result of `measure` on it, and closes the tab. */
export async function runInTab(site, relativeUrl, measure) {
  const page = await site.browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(site.url + relativeUrl);
  return measure(page).finally(() => page.close());
}

/** Returns the seconds that the page reports for the experiment `fragment`, with as many workers as `cores`. */
export async function measureExperimentSeconds(site, fragment, cores) {
  const page = await site.browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.addInitScript(
    (value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }),
    cores,
  );
  await page.goto(`${site.url}#${fragment}&view=experiment`);
  const text = await page.locator("[data-testid=experiment][data-value^=done]").innerText({ timeout: 0 });
  await page.close();
  return Number(text.match(/in ([\d.]+) s/)[1]);
}

/** Installs `requirements` in the virtual environment .tools/`name`, and returns the path of its Python. */
export function installPython(name, requirements) {
  const directory = `${ROOT}.tools/${name}`;
  if (!existsSync(directory)) execFileSync("python3", ["-m", "venv", directory]);
  execFileSync(`${directory}/bin/pip`, ["install", "--quiet", ...requirements]);
  return `${directory}/bin/python`;
}

/** Returns the seconds that the function `name` of probe.rs takes in the browser, after a warm-up call. */
export function timeProbe(site, graph, name, argument) {
  return runInTab(site, "blank.html", (page) =>
    page.evaluate(
      async ([graph, name, argument]) => {
        // The probe calls none of the page's imports.
        const imports = new Proxy({}, { get: () => new Proxy({}, { get: () => () => {} }) });
        const { exports } = (await WebAssembly.instantiateStreaming(fetch("probe.wasm"), imports)).instance;
        for (const character of `${graph}\0`) exports.push_generator_byte(character.charCodeAt(0));
        exports[name](argument / 10);
        const start = performance.now();
        exports[name](argument);
        return (performance.now() - start) / 1000;
      },
      [graph, name, argument],
    ),
  );
}
