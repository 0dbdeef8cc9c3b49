// A reload and Back return to where the user was, in a run and in an experiment.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";
import { runCommandAsJson } from "./site.mjs";

const readStep = async (driver) => Number(await driver.getValue("step"));
const readTrialCount = async (driver) => Number((await driver.getValue("experiment")).split(" ")[1]);

browserTest(
  "a playing run returns to its step, zoom and panels after a reload and after Back",
  async (driver) => {
    const readFrame = async () => {
      await driver.click("Share");
      await driver.page.getByText(/^Link copied/).waitFor();
      const link = await driver.page.evaluate(() => navigator.clipboard.readText());
      await driver.click("Dismiss");
      return link.match(/frame=[^&]+/)[0];
    };
    await driver.open("graph=ring:12&tmax=14&speed=5");
    await driver.waitForValue("graph", "12 12");
    await driver.goToStep("700000");
    for (const name of ["Play", "Zoom in", "event log"]) await driver.click(name);
    await driver.page.locator(".estimate summary").click();
    const frame = await readFrame();
    const assertReturned = async () => {
      await driver.waitForValue("step", /^700\d{3}$/);
      const step = await readStep(driver);
      await driver.waitUntil(async () => (await readStep(driver)) > step);
      await driver.page.locator(".log").waitFor();
      await driver.page.locator(".estimate[open]").waitFor();
      assert.equal(await readFrame(), frame);
    };
    await driver.page.reload();
    await assertReturned();
    await driver.click("Examples");
    await driver.page.getByRole("link", { name: "A directed graph" }).click();
    await driver.page.locator(".example-description").waitFor();
    await driver.goBack();
    await assertReturned();
    await driver.click("Experiment");
    await driver.page.waitForURL(/view=experiment/);
    await driver.goBack();
    await assertReturned();
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

browserTest(
  "an experiment goes on after a freeze and after a reload, with the trials that it had",
  async (driver) => {
    const scenario = "graph=path:3&tmax=18&start=safe&measure=holding";
    await driver.open(`${scenario}&trials=1e6&view=experiment`);
    await driver.waitForValue("experiment", /^running \d\d/);
    const session = await driver.page.context().newCDPSession(driver.page);
    for (const state of ["frozen", "active"]) await session.send("Page.setWebLifecycleState", { state });
    const firstCount = await readTrialCount(driver);
    await driver.waitUntil(async () => (await readTrialCount(driver)) > firstCount);
    await driver.page.reload();
    await driver.waitForValue("experiment", /^running/);
    assert.ok((await readTrialCount(driver)) >= firstCount);

    await driver.click("Cancel");
    await driver.waitForValue("experiment", /^cancelled/);
    await driver.page.reload();
    await driver.findButton("Continue").waitFor();
    const count = await readTrialCount(driver);
    assert.ok(count >= firstCount);
    assert.equal(
      Number(await driver.getValue("mean")),
      runCommandAsJson("trials", scenario, "--trials", `${count}`).mean,
    );
  },
  { needsChromium: true },
);

browserTest("a reload while a trial is watched keeps its experiment", async (driver) => {
  await driver.open("graph=ring:6&vary=n=4,5&trials=40&view=experiment");
  await driver.waitForValue("experiment", "done 80");
  const mean = await driver.getValue("mean");
  await driver.click("Watch the slowest trial");
  await driver.waitForValue("graph", "4 4");
  await driver.waitForValue("phase", "safe");
  await driver.page.reload();
  await driver.waitForValue("phase", "safe");
  await driver.click("Experiment");
  await driver.waitForValue("experiment", "done 80");
  await driver.waitForValue("graph", "6 6");
  assert.deepEqual(
    [await driver.getValue("mean"), await driver.page.locator("#seed").inputValue()],
    [mean, "1"],
  );
});
