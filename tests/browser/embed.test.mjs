// The compact view inside another page.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";
import { readStoredLinks } from "./site.mjs";

const CHROMIUM_ONLY = { needsChromium: true };

/** Opens a long page whose iframe has `attributes` and shows `fragment`, and returns that frame. */
async function openHostPage(driver, fragment, attributes) {
  const body = `<!doctype html><link rel="icon" href="data:,"><body style="height: 3000px">
    <iframe src="./#${fragment}&embed=1" style="border: 0" ${attributes}></iframe>`;
  await driver.page.route("**/host.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await driver.page.goto(`${driver.siteUrl}host.html`);
  return driver.page.frameLocator("iframe");
}

browserTest(
  "an embed is read-only, stores nothing, lets its host scroll and links to the full page",
  async (driver) => {
    const { link, digest } = readStoredLinks().at(-1);
    const frame = await openHostPage(driver, link, 'width="960" height="540"');
    const digestReadout = frame.locator(`[data-testid=digest][data-value='${digest}']`);
    await digestReadout.waitFor({ state: "attached" });
    const canvas = frame.getByTestId("population");
    await canvas.dblclick({ position: { x: 10, y: 10 } });
    for (const key of ["d", "a", "Control+a", "Delete"]) await canvas.press(key);
    await driver.page.mouse.wheel(0, 200);
    await driver.waitUntil(() => driver.page.evaluate(() => scrollY > 0));
    assert.equal(await digestReadout.count(), 1);

    const fullPageUrl = await frame.getByRole("link", { name: "Open in Tenure" }).getAttribute("href");
    await driver.page.reload();
    const storedNames = await driver.page.evaluate(async () => [
      ...(await indexedDB.databases()),
      ...Object.keys(localStorage),
      ...Object.keys(sessionStorage),
    ]);
    assert.deepEqual(storedNames, []);
    await driver.page.goto(fullPageUrl);
    await driver.waitForValue("digest", digest);
    await driver.findButton("New drawing").waitFor();
  },
  CHROMIUM_ONLY,
);

browserTest("a small embed shows the population, the chart and the controls", async (driver) => {
  await driver.open("graph=ring:12&tmax=14&at=5000&embed=1");
  await driver.waitForValue("step", 5000);
  for (const viewport of [
    { width: 640, height: 360 },
    { width: 640, height: 540 },
    { width: 360, height: 540 },
    { width: 360, height: 360 },
  ]) {
    await driver.page.setViewportSize(viewport);
    for (const [name, minHeight] of Object.entries({ population: 120, "holding-chart": 56, play: 30 })) {
      const { x, y, width, height } = await driver.page.getByTestId(name).boundingBox();
      const isInside = x >= 0 && y >= 0 && x + width <= viewport.width && y + height <= viewport.height;
      assert.ok(isInside && height >= minHeight, `${name} in ${JSON.stringify(viewport)}`);
    }
  }
});

browserTest(
  "a sandbox attribute that stops an embed is named",
  async (driver, consoleErrors) => {
    const readFrameText = async (permissions) => {
      await openHostPage(driver, "graph=ring:5", `sandbox="${permissions}"`);
      return driver.page.frames()[1].locator("body").innerText();
    };
    assert.match(await readFrameText(""), /sandbox attribute, that needs allow-scripts allow-same-origin/);
    assert.match(
      await readFrameText("allow-scripts"),
      /sandbox attribute of its frame lacks allow-same-origin/,
    );
    const frame = await openHostPage(driver, "graph=ring:5", 'sandbox="allow-scripts allow-same-origin"');
    await frame.locator("[data-testid=phase][data-value=safe]").waitFor();
    const isProvoked = (message) => /sandbox|CORS|ERR_FAILED|preload|Content Security Policy/.test(message);
    consoleErrors.splice(0, Infinity, ...consoleErrors.filter((message) => !isProvoked(message)));
  },
  CHROMIUM_ONLY,
);
