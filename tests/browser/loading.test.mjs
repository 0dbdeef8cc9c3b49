// Loading the site from imperfect hosts, and what happens when its files are gone or a worker panics.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";
import { runCommandAsJson } from "./site.mjs";

const CHROMIUM_ONLY = { needsChromium: true };
const INDEX = /\/where\/$/;

/** Removes the console errors that match `pattern`, which the test has provoked. */
function ignoreErrors(consoleErrors, pattern) {
  consoleErrors.splice(0, Infinity, ...consoleErrors.filter((error) => !pattern.test(error)));
}

/**
 * Serves the first `staleCount` requests for index.html with other content hashes in the file names that match
 * `filePattern`, as a cache would after an update. Returns a function that counts the requests so far.
 */
async function serveStaleIndex(driver, filePattern, staleCount) {
  let requestCount = 0;
  await driver.page.route(INDEX, async (route) => {
    const response = await route.fetch();
    const html = await response.text();
    const isStale = ++requestCount <= staleCount;
    await route.fulfill({ response, body: isStale ? html.replace(filePattern, "$&0") : html });
  });
  return () => requestCount;
}

browserTest("a link to a far step reaches the command line's digest", async (driver) => {
  const link = "graph=ring:12&tmax=20&start=safe&skip=off";
  await driver.open(`${link}&at=1e8`);
  await driver.waitForValue("digest", runCommandAsJson("run", link, "--steps", "1e8").digest);
});

browserTest(
  "the site works when .wasm is served as application/octet-stream",
  async (driver, consoleErrors) => {
    await driver.page.context().route(/\.wasm$/, async (route) => {
      await route.fulfill({ response: await route.fetch(), contentType: "application/octet-stream" });
    });
    const link = "protocol=elimination&graph=complete:300";
    await driver.open(`${link}&at=500`);
    await driver.waitForValue("digest", runCommandAsJson("run", link, "--steps", "500").digest);
    ignoreErrors(consoleErrors, /instantiateStreaming/);
  },
  CHROMIUM_ONLY,
);

for (const [files, filePattern] of [
  ["program", /\/app-/g],
  ["style sheet", /\/panels-/g],
]) {
  browserTest(
    `a cached index.html whose ${files} is gone reloads itself and keeps its link`,
    async (driver, consoleErrors) => {
      const countRequests = await serveStaleIndex(driver, filePattern, 1);
      await driver.open("graph=ring:9");
      await driver.page.locator("[data-testid=graph][data-value='9 9']").waitFor();
      assert.equal(countRequests(), 2);
      ignoreErrors(consoleErrors, /404|MIME|preload/);
    },
    CHROMIUM_ONLY,
  );
}

browserTest(
  "an index.html that is still outdated after one reload says so",
  async (driver, consoleErrors) => {
    const countRequests = await serveStaleIndex(driver, /\/app-/g, Infinity);
    await driver.open();
    await driver.page.getByText(/Tenure could not be loaded/).waitFor();
    assert.equal(countRequests(), 2);
    ignoreErrors(consoleErrors, /404|MIME|preload/);
  },
  CHROMIUM_ONLY,
);

browserTest(
  "if no new worker can load, the run goes on, and a drawing is stored after a reload",
  async (driver, consoleErrors) => {
    await driver.open("graph=ring:12&tmax=20&speed=1000");
    await driver.waitForValue("step", /^[1-9]/);
    await driver.page.context().route(/app-\w+\.js$/, (route) => route.fulfill({ status: 404 }));
    await driver.setField("graph", "ring:5000");
    await driver.waitForValue("error", /could not be loaded/);
    const step = Number(await driver.getValue("step"));
    await driver.waitUntil(async () => (await driver.getValue("step")) > step + 100);
    assert.equal(await driver.getValue("graph"), "12 12");
    await driver.drawPath([
      [200, 300],
      [300, 400],
    ]);
    await driver.waitForValue("error", /drawing is not stored/);
    await driver.page.context().unrouteAll();
    await driver.page.reload();
    await driver.page.getByText("Your drawings (1)").waitFor();
    await driver.waitForValue("graph", "2 1");
    ignoreErrors(consoleErrors, /404/);
  },
  CHROMIUM_ONLY,
);

browserTest(
  "a panic in a worker logs its message and location",
  async (driver, consoleErrors) => {
    await driver.open("graph=ring:9");
    await driver.waitForValue("step", /^[1-9]/);
    const sendMalformedRequest = () =>
      void dispatchEvent(new MessageEvent("message", { data: new Uint8Array([99]) }));
    // The run's worker is the first to start. The page terminates it, which can cut the call off.
    await driver.page
      .workers()[0]
      .evaluate(sendMalformedRequest)
      .catch(() => {});
    await driver.waitForValue("error", /simulator stopped/);
    assert.match(consoleErrors.join("\n"), /panicked at src\/\S+\.rs:\d+:\d+:\n\w+/);
    ignoreErrors(consoleErrors, /panicked at|unreachable/);
  },
  CHROMIUM_ONLY,
);
