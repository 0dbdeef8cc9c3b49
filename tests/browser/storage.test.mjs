// Stored drawings in two tabs, their names and their backup, and storage that changes under the page.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";

const CHROMIUM_ONLY = { needsChromium: true };
const SEED = Number(process.env.SEED ?? 1);
const RANDOM_ACTION_COUNT = 40;

const findRows = (driver) => driver.page.locator(".drawing-list .choice");
const countStoredAgents = async (driver) =>
  (await driver.readStoredGraphs()).map(({ nodes }) => nodes).sort();

async function addAgents(driver, count) {
  for (let index = 0; index < count; index++) await driver.page.getByTestId("population").press("a");
}

async function waitForRow(driver, pattern) {
  await driver.page.locator("details:has(.drawing-list)").evaluate((details) => (details.open = true));
  const row = driver.page.getByRole("button", { name: pattern });
  await row.waitFor();
  return row;
}

async function drawThreeAgents(driver) {
  await driver.open("graph=ring:5");
  await driver.waitForValue("graph", "5 5");
  await driver.click("New drawing");
  await addAgents(driver, 3);
  await waitForRow(driver, /^Drawing 1 3 agents/);
}

async function openSecondTab(driver) {
  const tab = await driver.openAnotherTab();
  await tab.open();
  await tab.waitForValue("graph", "3 2");
  return tab;
}

browserTest("Undo in one tab leaves the drawing of another, and a copy is announced", async (driver) => {
  await drawThreeAgents(driver);
  const tab = await openSecondTab(driver);
  await addAgents(driver, 2);
  await (await waitForRow(tab, /^Drawing 1 5 agents/)).click();
  await tab.waitForValue("graph", "5 4");
  await tab.click("Undo");
  await tab.waitForValue("graph", "3 2");
  await addAgents(tab, 1);
  await tab.page.getByText(/your version is now “Drawing 1 \(copy\)”/).waitFor();
  assert.deepEqual(await countStoredAgents(tab), [4, 5]);
  for (const [page, title, graph] of [
    [tab, "Drawing 1 (copy)", "4 2"],
    [driver, "Drawing 1", "5 4"],
  ]) {
    await page.page.reload();
    await page.waitForValue("graph", graph);
    await waitForRow(page, /^Drawing 1 \(copy\)/);
    assert.equal(await page.page.locator("[aria-current=true] .drawing-title").textContent(), title);
  }
});

browserTest("a removed drawing stays removed, and deleting all agents is saved", async (driver) => {
  await drawThreeAgents(driver);
  await driver.page.evaluate(() => (window.confirm = () => true));
  await driver.click("Remove Drawing 1");
  await findRows(driver).waitFor({ state: "detached" });
  await driver.click("New seed");
  await driver.click("New drawing");
  await addAgents(driver, 2);
  await waitForRow(driver, /^Drawing 1 2 agents/);
  await driver.page.keyboard.press("Control+a");
  await driver.page.keyboard.press("Delete");
  await driver.waitForValue("graph", "0 0");
  await driver.page.reload();
  await waitForRow(driver, /^Drawing 1 0 agents/);
  assert.deepEqual([await driver.getValue("graph"), await countStoredAgents(driver)], ["0 0", [0]]);
});

browserTest(
  "a drawing has a name, a time and a preview, and a backup restores it with the drafts",
  async (driver) => {
    await driver.page.addInitScript(() => {
      // Firefox also runs this in the initial blank page, which has no `navigator.storage`.
      if (navigator.storage) navigator.storage.persist = async () => true;
    });
    await drawThreeAgents(driver);
    await driver.waitForValue("storage", "persistent");
    await driver.click("Rename Drawing 1");
    await driver.page.getByLabel("Name of the drawing").fill("<b>Sensors</b>");
    await driver.page.keyboard.press("Enter");
    const row = await waitForRow(driver, /^<b>Sensors<\/b> 3 agents, .*\d:\d\d/);
    assert.equal((await row.locator(".dots").getAttribute("d")).match(/M/g).length, 3);
    await driver.click("Protocol");
    await driver.click("New");
    await driver.findButton("Delete").waitFor();
    const [name, buffer] = await driver.download(driver.findButton("Download all drawings and drafts"));

    await driver.click("Delete");
    await driver.page.evaluate(() => (window.confirm = () => true));
    await driver.click("Remove <b>Sensors</b>");
    await row.waitFor({ state: "detached" });
    await driver.page.setInputFiles(".setup input[type=file]", {
      name,
      buffer,
      mimeType: "application/json",
    });
    await driver.page.getByText(/Added 1 drawing .* 1 draft/).waitFor();
    await waitForRow(driver, /^<b>Sensors<\/b> 3 agents/);
    await driver.click("Open");
    await driver.page.getByRole("button", { name: /^My protocol/ }).waitFor();
  },
);

browserTest(
  "saves go on after the site's data is cleared, and the page blocks no upgrade",
  async (driver) => {
    await drawThreeAgents(driver);
    await driver.waitForValue("storage", "evictable");
    const session = await driver.page.context().newCDPSession(driver.page);
    await session.send("Storage.clearDataForOrigin", {
      origin: new URL(driver.page.url()).origin,
      storageTypes: "all",
    });
    await addAgents(driver, 1);
    await waitForRow(driver, /^Drawing 1 4 agents/);
    assert.deepEqual(await countStoredAgents(driver), [4]);
    await driver.page.evaluate(() =>
      new Promise((resolve) => (indexedDB.open("tenure", 2).onsuccess = resolve)).then(() => {}),
    );
    await addAgents(driver, 1);
    await driver.waitForValue("error", /newer release of Tenure/);
  },
  CHROMIUM_ONLY,
);

browserTest(
  "random actions in two tabs lose no edit",
  async (driver) => {
    await drawThreeAgents(driver);
    const tabs = [driver, await openSecondTab(driver)];
    let state = SEED;
    const pickIndex = (count) =>
      Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * count);
    const expectedLabels = new Set();
    const waitForOpening = (tab) => tab.page.locator(".busy").waitFor({ state: "detached" });
    const addLabel = async (tab, label) => {
      const text = await tab.readEdgeList();
      await tab.page.locator("#edge-text").fill(`${text}${label}\n`);
      await tab.page.locator("#edge-text").blur();
    };
    const openListedDrawing = async (tab) => {
      await findRows(tab).first().waitFor({ state: "attached" });
      await findRows(tab).evaluateAll((rows, draw) => rows[draw % rows.length].click(), pickIndex(2));
      await waitForOpening(tab);
    };
    const actions = [
      async (tab, label) => {
        await addLabel(tab, label);
        expectedLabels.add(label);
      },
      async (tab, label) => {
        await addLabel(tab, label);
        await tab.click("Undo");
      },
      openListedDrawing,
      async (tab) => {
        await openListedDrawing(tab);
        await tab.click("Undo");
      },
      (tab) => tab.click("New seed"),
    ];
    for (let index = 1; index <= RANDOM_ACTION_COUNT; index++) {
      const tab = tabs[pickIndex(2)];
      await actions[pickIndex(actions.length)](tab, `edit${index}`);
      if (index % 20 === 0) {
        await tab.page.reload();
        await tab.waitForValue("graph", /^[1-9]/);
      }
    }
    // A save that follows every earlier one of its tab shows that none of them is still to come.
    for (const [index, tab] of tabs.entries()) await actions[0](tab, `last${index}`);
    await driver.waitUntil(async () => {
      const storedLabels = new Set((await driver.readStoredGraphs()).flatMap(({ labels }) => labels ?? []));
      return expectedLabels.isSubsetOf(storedLabels);
    });
  },
  CHROMIUM_ONLY,
);
