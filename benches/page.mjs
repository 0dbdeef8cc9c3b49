// The page's latencies, frame rates and memory, on small and large graphs.
import { readFileSync } from "node:fs";

import { measureGzippedBytes, readStoredLinks } from "../tests/browser/site.mjs";
import { runInTab, computeMedian, measureMedians, runNative, measureSeconds } from "./measure.mjs";
import { startSlowProxy } from "./slow-network.mjs";
import { createVariantLink } from "./variant.mjs";

export const COLUMNS = ["What", "Measured"];

const MAX_SPEED = "skip=off&speed=max";

const formatMilliseconds = (value) => `${Math.round(value)} ms`;

/** Milliseconds from the start of loading until a readout's value matches. */
async function measureTimeUntil(page, name, pattern) {
  const matches = ([name, pattern]) =>
    document.querySelector(`[data-testid=${name}]`)?.dataset.value?.match(pattern) && performance.now();
  return (await page.waitForFunction(matches, [name, pattern], { timeout: 120_000 })).jsonValue();
}

async function waitForLayout(page) {
  await measureTimeUntil(page, "step", /^[1-9]/);
  await page.getByText("Laying out…").waitFor({ state: "detached", timeout: 120_000 });
  await page.waitForTimeout(2500);
}

/** Frames a second over three seconds, while the wheel zooms in and out or is left alone. */
function measureFrameRate(page, isZooming) {
  return page.evaluate(async (isZooming) => {
    const canvas = document.querySelector("[data-testid=population]");
    const start = await new Promise(requestAnimationFrame);
    for (let frame = 1; ; frame++) {
      const deltaY = frame % 120 < 60 ? -20 : 20;
      if (isZooming)
        canvas.dispatchEvent(
          new WheelEvent("wheel", { deltaY, clientX: 600, clientY: 350, cancelable: true }),
        );
      const elapsed = (await new Promise(requestAnimationFrame)) - start;
      if (elapsed > 3000) return (1000 * frame) / elapsed;
    }
  }, isZooming);
}

/** Milliseconds from a click on Pause until the digest shows, for each of nine pauses. */
function measurePauses(page) {
  return page.evaluate(async () => {
    const play = document.querySelector("[data-testid=play]");
    const times = [];
    while (times.length < 9) {
      const start = performance.now();
      play.click();
      while (!document.querySelector("[data-testid=digest]"))
        await new Promise((resolve) => setTimeout(resolve));
      times.push(performance.now() - start);
      await new Promise((resolve) => setTimeout(resolve, 300));
      play.click();
      await new Promise((resolve) => setTimeout(resolve, 700));
    }
    return times;
  });
}

/** Milliseconds from a move of the timeline until the run is at that step, for each of 25 moves. */
function measureSeeks(page) {
  return page.evaluate(async () => {
    const timeline = document.querySelector("[aria-label=Timeline]");
    const times = [];
    const value = (name) => document.querySelector(`[data-testid=${name}]`)?.dataset.value;
    for (let position = 617; times.length < 25; position = (position + 617) % 1000) {
      const start = performance.now();
      timeline.value = position;
      timeline.dispatchEvent(new InputEvent("input", { bubbles: true }));
      while (value("step") !== `${position * 1e6}` || !value("digest"))
        await new Promise((resolve) => setTimeout(resolve));
      times.push(performance.now() - start);
    }
    return times;
  });
}

/** Returns the gzipped size of all files that a first visit fetches until its estimate is done. */
async function measureFirstVisitSize(site) {
  const context = await site.browser.newContext();
  const urls = [];
  context.on("request", (request) => urls.push(request.url()));
  const page = await context.newPage();
  await page.goto(site.url);
  await measureTimeUntil(page, "estimate-state", /done/);
  await context.close();
  return `${Math.round(measureGzippedBytes(urls) / 1000)} KB`;
}

/**
 * Measures the time to the first step with an empty cache, at 10 Mbit/s with 40 ms of latency. The target is 2 s.
 * @param {{url: string, browser: import("playwright-core").Browser}} site
 * @param {string} fragment A link without its `#`.
 * @returns {Promise<string>}
 */
async function measureSlowFirstStep(site, fragment) {
  const proxy = await startSlowProxy(site.url);
  const measure = () =>
    runInTab({ ...site, url: proxy.url }, `#${fragment}`, (page) => measureTimeUntil(page, "step", /^[1-9]/));
  // The first load fills the proxy's cache of compressed files.
  await measure();
  const [time] = await measureMedians([measure]);
  proxy.close();
  return formatMilliseconds(time);
}

/** The peak resident memory of the tab with its workers: without the browser's shared code, and with it. Linux only. */
async function measurePeakMemory(site) {
  const session = await site.browser.newBrowserCDPSession();
  const tabs = (await session.send("SystemInfo.getProcessInfo")).processInfo.filter(
    ({ type }) => type === "renderer",
  );
  const readMegabytes = (id, name) =>
    Math.round(readFileSync(`/proc/${id}/status`, "utf8").match(`${name}:\\s*(\\d+)`)[1] * 1.024e-3);
  const [[peak, shared]] = tabs
    .map(({ id }) => [readMegabytes(id, "VmHWM"), readMegabytes(id, "RssFile")])
    .sort(([a], [b]) => b - a);
  return `${peak - shared} MB (${peak} MB)`;
}

/** Returns the memory of the page and of the simulation worker, after a garbage collection. */
async function measureRetainedMemory(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  const { nodes, jsEventListeners } = await session.send("Memory.getDOMCounters");
  const getMemorySize = async (owner, id) =>
    owner.evaluate(
      async (script) => (await import(script)).initSync().memory.buffer.byteLength,
      await page.locator(id).evaluate((link) => link.href),
    );
  const names = await Promise.all(page.workers().map((worker) => worker.evaluate(() => name)));
  const formatMegabytes = (bytes) => (bytes / 1e6).toFixed(1);
  return {
    "page, MB": formatMegabytes(await getMemorySize(page, "#app-js")),
    "run, MB": formatMegabytes(await getMemorySize(page.workers()[names.indexOf("run")], "#app-js")),
    "JavaScript, MB": formatMegabytes(usedSize),
    "nodes and listeners": nodes + jsEventListeners,
  };
}

export async function* measureRows(site, filter) {
  const measureMedian = async (link, measure) =>
    (await measureMedians([() => runInTab(site, `#${link}`, measure)]))[0];
  const cases = [
    [
      "First step, from the start of loading",
      async () =>
        formatMilliseconds(await measureMedian("", (page) => measureTimeUntil(page, "step", /^[1-9]/))),
    ],
  ];
  cases.push(["A first visit, gzipped", () => measureFirstVisitSize(site)]);
  const packedLink = readStoredLinks().findLast(({ link }) => link.startsWith("scenario=")).link;
  cases.push(["First step at 10 Mbit/s and 40 ms", () => measureSlowFirstStep(site, "")]);
  cases.push([
    "First step of a packed link at 10 Mbit/s and 40 ms",
    () => measureSlowFirstStep(site, packedLink),
  ]);
  for (const start of ["all-leaders", "no-leader", "safe", "random"]) {
    const link = `protocol=random&graph=ring:1000&start=${start}&speed=max`;
    cases.push([
      `P_RD on \`ring:1000\` is safe from \`${start}\`, loading included`,
      async () =>
        formatMilliseconds(await measureMedian(link, (page) => measureTimeUntil(page, "phase", /safe/))),
    ]);
  }
  for (const [description, name, scenario, view, readout, pattern] of [
    ["A variant of P_RD is safe on `ring:1000`", "random", "graph=ring:1000", "speed=max", "phase", /safe/],
    ["A variant of P_ID reaches step 10³⁰", "id", "graph=ring:100&start=safe", "at=1e30", "digest", /./],
  ]) {
    const link = `${createVariantLink(name, scenario)}&${view}`;
    cases.push([
      `${description}, loading included`,
      async () =>
        formatMilliseconds(await measureMedian(link, (page) => measureTimeUntil(page, readout, pattern))),
    ]);
  }
  const measureLongSkip = () =>
    1000 * measureSeconds(() => runNative("tenure", "run", "graph=ring:100&start=safe", "--steps", "1e30"));
  cases.push([
    "`tenure run 'graph=ring:100&start=safe' --steps 1e30`",
    async () => formatMilliseconds((await measureMedians([measureLongSkip]))[0]),
  ]);
  for (const link of ["graph=ring:12&tmax=8", "graph=grid:32x32", "graph=torus:100x100"]) {
    const measure = async (page) => {
      await measureTimeUntil(page, "digest", /./);
      const times = await measureSeeks(page);
      return `${formatMilliseconds(computeMedian(times))} (worst ${formatMilliseconds(Math.max(...times))})`;
    };
    cases.push([
      `A seek within 10⁹ literal steps of \`${link}\``,
      () => runInTab(site, `#${link}&skip=off&at=1e9`, measure),
    ]);
  }
  for (const [graph, isZooming] of [
    ["flock:200", false],
    ["flock:1000", false],
    ["regular:1000,4", false],
    ["joined-gnp:6500,0.0006", true],
    ["torus:1000x1000", true],
  ]) {
    const measure = (page) => waitForLayout(page).then(() => measureFrameRate(page, isZooming));
    const description = `Frames a second on \`${graph}\` at full speed${isZooming ? ", while zooming" : ""}`;
    cases.push([
      description,
      async () => (await runInTab(site, `#graph=${graph}&${MAX_SPEED}`, measure)).toFixed(0),
    ]);
  }
  for (const link of [
    "graph=ring:1000000",
    "graph=tree:1000000&start=random",
    "protocol=random&graph=torus:1000x1000",
  ]) {
    const measure = async (page) => {
      const firstStepTime = await measureTimeUntil(page, "step", /^[1-9]/);
      await waitForLayout(page);
      const times = await measurePauses(page);
      const pause = `${formatMilliseconds(computeMedian(times))} (worst ${formatMilliseconds(Math.max(...times))})`;
      return `${formatMilliseconds(firstStepTime)}, ${pause}, ${await measurePeakMemory(site)}`;
    };
    cases.push([
      `\`${link}\`: first step, pause, peak memory`,
      () => runInTab(site, `#${link}&speed=max`, measure),
    ]);
  }
  const measureLongRun = async (page) => {
    const samples = [];
    for (const minutes of [2, 3, 5, 5, 5])
      samples.push(await page.waitForTimeout(60_000 * minutes).then(() => measureRetainedMemory(page)));
    return Object.keys(samples[0])
      .map((name) => `${name}: ${samples.map((sample) => sample[name]).join(", ")}`)
      .join("; ");
  };
  // It runs only when it is asked for by name.
  if (filter)
    cases.push([
      "Held after 2, 5, 10, 15 and 20 minutes at full speed",
      () => runInTab(site, `#graph=grid:10x10&tmax=24&${MAX_SPEED}`, measureLongRun),
    ]);
  for (const [description, measure] of cases.filter(([description]) => description.match(filter)))
    yield [description, await measure()];
}
