// The page says what happened, and keeps what a change replaced.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";
import { runCommandAsJson } from "./site.mjs";

const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };
const SOURCE =
  'protocol "Mine"\nvariable boss in 0..1\nleader when boss = 1\ninteraction\n  y.boss <- 1 - x.boss\n';

const findEditor = (driver) => driver.page.getByLabel("Protocol text");

browserTest("the leader is made to fall under P_RD, and on a star", async (driver) => {
  for (const [link, graph] of [
    ["protocol=random&graph=grid:4x5", "20 31"],
    ["graph=star:6", "6 5"],
  ]) {
    await driver.open(link);
    await driver.waitForValue("graph", graph);
    await driver.click("Make the leader fall");
    await driver.page.getByText(/Undo restores your settings/).waitFor();
    await driver.waitForValue("terms", /^[1-9]/);
    await driver.waitForValue("phase", /one-leader|safe/);
  }
});

browserTest(
  "a demonstration names the faults that it sets aside, and pauses at the failure",
  async (driver) => {
    await driver.open("protocol=random&graph=ring:6&at=10");
    await driver.waitForValue("step", 10);
    await driver.click("Faults");
    await driver.click("Scramble all agents");
    await driver.page.locator(".estimate summary").click();
    await driver.setField("interaction-rate", "50");
    await driver.page
      .locator(".estimate summary")
      .getByText(/at 50 steps\/s/)
      .waitFor();
    await driver.click("Show me how it fails");
    await driver.page.getByText(/sets your start and your 1 fault aside/).waitFor();
    await driver.setMaxSpeed();
    await driver.findButton("Play").waitFor();
    await driver.waitForValue("step", await driver.getValue("forced"));
    assert.equal(await driver.getValue("terms"), "1");
    assert.doesNotMatch(await driver.page.locator(".status").innerText(), /Recovered/);
    await driver.click("Leave it to chance");
    await driver.click("event log");
    await driver.findButton("Remove: All agents are scrambled").waitFor();
    assert.equal(await driver.page.locator("#start").inputValue(), "all-leaders");
  },
);

browserTest(
  "Share sends the draft that is shown, and its reader keeps it after choosing P_ID",
  async (driver) => {
    await driver.open("graph=ring:5&view=protocol");
    await driver.click("New");
    await findEditor(driver).fill("variable");
    await driver.click("Share");
    await driver.waitForValue("error", /so it was not shared/);
    await findEditor(driver).fill(SOURCE);
    await driver.click("Share");
    await driver.page.getByText(/Link copied\. It has your draft “Mine”/).waitFor();
    const link = await driver.page.evaluate(() => navigator.clipboard.readText());
    assert.equal(runCommandAsJson("run", link, "--steps", "0").parameters.tmax, undefined);

    await driver.page.evaluate(() => localStorage.clear());
    const reader = await driver.openAnotherTab();
    await reader.page.goto(link);
    await reader.page.getByText("This is the text that runs.").waitFor();
    await reader.page.getByRole("radio", { name: /identifiers/ }).check();
    await reader.page.getByText(/“Mine” is kept with your drafts/).waitFor();
    await reader.click("Open");
    await reader.page.getByRole("button", { name: /^Mine/ }).click();
    await reader.waitUntil(async () => (await findEditor(reader).inputValue()) === SOURCE);
  },
  CLIPBOARD,
);

browserTest("errors that show only when a run starts are marked in the editor", async (driver) => {
  await driver.open("graph=ring:5&view=protocol");
  await driver.click("New");
  for (const [before, after, message] of [
    ["0..1", "n..1", /^line 2, .*which is empty/],
    ["y.boss <-", "with probability 3/2: y.boss <-", /^line 5, .*not between 0 and 1/],
  ]) {
    await findEditor(driver).fill(SOURCE.replace(before, after));
    await driver.waitForValue("error", message);
    assert.ok((await driver.page.locator(".error-line").innerText()).includes(after));
  }
  await findEditor(driver).fill(SOURCE);
  await driver.page.getByText("No errors.").waitFor();
});
