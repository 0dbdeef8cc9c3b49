// A reload loses no edit, whatever is in flight at that moment.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";

const PATH = [
  [150, 300],
  [280, 300],
  [410, 300],
];

/** In the page: drops every message to a worker from now on, as if the workers were busy. */
function stallWorkers() {
  Worker.prototype.postMessage = () => {};
}

/** In the page: keeps new workers from starting, by dropping the array that carries their program. */
function stallNewWorkers() {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message, transfer) {
    if (!Array.isArray(message)) postMessage.call(this, message, transfer);
  };
}

/** In the page: keeps timers from firing, so that the debounce of the address never ends. */
function stallTimers() {
  const original = window.setTimeout;
  window.setTimeout = (callback, delay) => (delay >= 100 ? 0 : original(callback, delay));
}

async function drawStoredPath(driver) {
  await driver.open();
  await driver.drawPath(PATH);
  await driver.page.getByText("Your drawings (1)").click();
  await driver.page.getByText(/^3 agents, \d+\//).waitFor();
}

async function addAgent(driver, expectedGraph) {
  await driver.page.getByTestId("population").press("Escape");
  await driver.page.getByTestId("population").press("a");
  await driver.waitForValue("graph", expectedGraph);
}

async function assertReloadShows(driver, expectedGraph, drawingCount) {
  await driver.page.reload();
  await driver.waitForValue("graph", expectedGraph);
  await driver.page.getByText(`Your drawings (${drawingCount})`).waitFor();
}

browserTest(
  "edits whose saves never reached the worker are stored after a reload, in the same drawing",
  async (driver) => {
    await drawStoredPath(driver);
    await driver.page.evaluate(stallWorkers);
    await addAgent(driver, "4 2");
    await addAgent(driver, "5 2");
    await assertReloadShows(driver, "5 2", 1);
    assert.deepEqual(await driver.page.evaluate(() => Object.keys(localStorage)), []);
    await assertReloadShows(driver, "5 2", 1);
  },
);

browserTest("a first drawing survives a reload that comes before the database exists", async (driver) => {
  await driver.open();
  await driver.waitForValue("graph", "14 21");
  await driver.page.evaluate(stallWorkers);
  await driver.drawPath(PATH);
  await assertReloadShows(driver, "3 2", 1);
});

browserTest("an unconfirmed save does not overwrite another tab's version", async (driver) => {
  await drawStoredPath(driver);
  const other = await driver.openAnotherTab();
  await other.open();
  await other.waitForValue("graph", "3 2");
  await addAgent(other, "4 2");
  await other.page.getByText("Your drawings (1)").click();
  await other.page.getByText(/^4 agents, \d+\//).waitFor();
  await driver.page.evaluate(stallWorkers);
  await driver.drag(PATH[2], PATH[0]);
  await driver.waitForValue("graph", "3 3");
  await assertReloadShows(driver, "3 3", 2);
  await assertReloadShows(driver, "3 3", 2);
  await assertReloadShows(other, "4 2", 2);
});

browserTest("an edit that cancels the opening of a file is stored", async (driver) => {
  await drawStoredPath(driver);
  await driver.page.evaluate(stallNewWorkers);
  await driver.page.setInputFiles("input[type=file]", {
    name: "pair.txt",
    mimeType: "text/plain",
    buffer: Buffer.from("a b"),
  });
  await driver.page.getByText("Opening pair.txt…").waitFor({ state: "attached" });
  await addAgent(driver, "4 2");
  await driver.page.getByText(/^4 agents, \d+\//).waitFor();
  await assertReloadShows(driver, "4 2", 1);
});

browserTest(
  "an edit that cancels the opening of a link replaces that link in the address",
  async (driver) => {
    await drawStoredPath(driver);
    await driver.page.evaluate(stallWorkers);
    await driver.open("graph=ring:500");
    await driver.page.getByText("Opening ring:500…").waitFor({ state: "attached" });
    await addAgent(driver, "4 2");
    await driver.page.waitForURL(/#scenario=/);
    await assertReloadShows(driver, "4 2", 1);
  },
);

browserTest("a change that the address does not show yet survives a reload", async (driver) => {
  await driver.open("graph=ring:7");
  await driver.waitForValue("graph", "7 7");
  await driver.page.evaluate(stallTimers);
  await driver.setField("N", "30");
  await driver.setField("graph", "star:5");
  await driver.waitForValue("graph", "5 4");
  assert.match(driver.page.url(), /#graph=ring:7$/);
  await driver.page.reload();
  await driver.waitForValue("graph", "5 4");
  assert.equal(await driver.page.locator("#N").inputValue(), "30");
});
