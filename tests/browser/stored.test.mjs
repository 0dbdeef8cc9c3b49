// What release 0a0ced2 stored in the browser opens whole. That release wrote the samples: never regenerate them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { browserTest } from "./driver.mjs";
import { ROOT } from "./site.mjs";

const readSample = (name) =>
  JSON.parse(readFileSync(join(ROOT, "tests", "stored", "browser", `${name}.json`), "utf8"));
const STORES = { entries: readSample("entries"), drawings: readSample("drawings") };
const LOCAL_STORAGE = readSample("local-storage");
const EXPECTED = readSample("expected");

/** In the page: creates version 1 of the database with `stores`, and fills localStorage with `items`. */
async function writeSamples({ stores, items }) {
  Object.assign(localStorage, items);
  const request = indexedDB.open("tenure", 1);
  request.onupgradeneeded = () => {
    for (const [name, records] of Object.entries(stores)) {
      const store = request.result.createObjectStore(name);
      for (const [key, value] of Object.entries(records)) store.put(value, key);
    }
  };
  await new Promise((resolve, reject) => Object.assign(request, { onsuccess: resolve, onerror: reject }));
  request.result.close();
}

async function openWithSamples(driver) {
  // A first visit creates no database.
  await driver.open();
  await driver.waitForValue("graph", "14 21");
  await driver.page.evaluate(writeSamples, { stores: STORES, items: LOCAL_STORAGE });
  await driver.page.reload();
}

browserTest(
  "each stored drawing opens with its graph, positions and pins, and replays its run",
  async (driver) => {
    await openWithSamples(driver);
    const latest = EXPECTED.at(-1);
    await driver.waitForValue("graph", `${latest.nodeCount} ${latest.edgeCount}`);
    await driver.page.getByText(`Your drawings (${EXPECTED.length})`).click();
    for (const { description, key, nodeCount, edgeCount, step, digest } of EXPECTED) {
      const { positions, pinned } = JSON.parse(STORES.drawings[key]);
      await driver.page
        .locator(".drawing-list")
        .getByText(new RegExp(`^${nodeCount} agents,`))
        .click();
      await driver.waitForValue("graph", `${nodeCount} ${edgeCount}`);
      await driver.goToStep(String(step));
      await driver.waitForValue("digest", digest);
      assert.deepEqual(
        JSON.parse(await driver.downloadSaved("Scenario as JSON")).graph.positions,
        positions,
        description,
      );
      await driver.page.keyboard.press("Escape");
      // The samples pin the agent that the first arrow key selects, if any.
      await driver.page.getByTestId("population").press("ArrowUp");
      await driver.findButton(pinned.length > 0 ? "Unpin" : "Pin").waitFor();
    }
  },
);

browserTest("each stored draft opens with its whole text", async (driver) => {
  await openWithSamples(driver);
  await driver.page.getByText(`Your drawings (${EXPECTED.length})`).waitFor();
  await driver.click("Protocol");
  for (const record of Object.values(LOCAL_STORAGE)) {
    const text = record.slice(record.indexOf("\n") + 1);
    const [, title] = text.match(/"(.*)"/);
    await driver.click("Open");
    await driver.page.locator(".protocol .choice").getByText(title).click();
    await driver.waitUntil(async () => (await driver.page.getByLabel("Protocol text").inputValue()) === text);
  }
});
