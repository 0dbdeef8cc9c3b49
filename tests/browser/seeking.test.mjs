// Seeking in a run, and injecting faults.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";
import { runCommandAsJson } from "./site.mjs";

const LINK = "graph=ring:12&tmax=14&start=safe";

async function waitForStateAt(driver, step, link = LINK) {
  await driver.waitForValue("step", step);
  await driver.waitForValue("digest", runCommandAsJson("run", link, "--steps", `${step}`).digest);
}

browserTest("steps back, the timeline, a chart and a number all lead to the true state", async (driver) => {
  await driver.open(`${LINK}&at=2000000`);
  await waitForStateAt(driver, 2_000_000);
  for (let clickCount = 0; clickCount < 3; clickCount++) await driver.click("One step back");
  await waitForStateAt(driver, 1_999_997);
  await driver.page.getByLabel("Timeline").fill("250");
  await waitForStateAt(driver, 500_000);
  await driver.page.getByTestId("holding-chart").click({ position: { x: 250, y: 40 } });
  await driver.waitForValue("step", /^1[3-6]\d{5}$/);
  await driver.click("Jump");
  await driver.setField("go-to", "1,234");
  await waitForStateAt(driver, 1234);
  await driver.page.waitForURL(/&at=1234$/);
});

browserTest("jumps and the log lead to losses, and the pseudocode shows the timeout", async (driver) => {
  await driver.open(`${LINK}&at=0`);
  await waitForStateAt(driver, 0);
  const loss = runCommandAsJson("run", LINK, "--until", "lost").step;
  await driver.click("Jump");
  await driver.click("Next loss");
  await waitForStateAt(driver, loss);
  assert.match(
    (await driver.page.locator(".listing li.executed").allInnerTexts()).join("\n"),
    /min\(id\(x\), id\(y\)\)/,
  );
  await driver.page.getByText(/the timer runs out, so the one with the smaller id leads/).waitFor();
  assert.match(await driver.page.getByRole("table").innerText(), /1 → 14/);
  await driver.click("Last timeout");
  await driver.page.getByText("No timeout came before this step.").waitFor();
  await driver.click("Next convergence");
  await driver.waitForValue("phase", "safe");
  await driver.page.keyboard.press("Escape");
  await driver.click("event log");
  await driver.page
    .getByRole("button", { name: /is no longer the only leader/ })
    .last()
    .click();
  await waitForStateAt(driver, loss);
});

browserTest("a crash is an event that replays, is recovered from, and can be undone", async (driver) => {
  await driver.open("graph=ring:12&at=5000");
  await driver.waitForValue("step", 5000);
  const before = await driver.getValue("digest");
  await driver.click("Faults");
  await driver.click("Crash the leader");
  await driver.waitForValue("phase", "no-leader");
  await driver.click("Jump");
  await driver.click("Next convergence");
  await driver.waitForValue("phase", "safe");
  await driver.page.waitForURL(/#scenario=/);
  const expected = runCommandAsJson("run", driver.page.url(), "--steps", await driver.getValue("step"));
  await driver.waitForValue("recovery", expected.recovered_in);
  assert.deepEqual([await driver.getValue("digest"), expected.leaders], [expected.digest, [1]]);
  await driver.setField("go-to", "5000");
  await driver.waitForValue("step", 5000);
  await driver.click("Undo");
  await driver.waitForValue("phase", "safe");
  await driver.waitForValue("digest", before);
});

browserTest("a variable can be set, an interaction forced, and a split is reported", async (driver) => {
  await driver.open();
  await driver.drawPath([
    [150, 300],
    [280, 300],
    [410, 300],
    [410, 430],
  ]);
  await driver.click("Move");
  await driver.waitForValue("phase", "safe");
  await driver.click("Pause");
  const step = Number((await driver.getValue("digest")) && (await driver.getValue("step")));
  await driver.tap([280, 300]);
  await driver.setField("variable-timer", "1e9");
  await driver.waitForValue("error", /outside its range from 0 to 128/);
  await driver.setField("variable-lid", "-7");
  await driver.waitForValue("phase", "one-leader");
  await driver.tap([215, 300]);
  await driver.click("Meet 1 → 0");
  await driver.waitForValue("step", step + 1);
  await driver.waitForValue("phase", "no-leader");
  await driver.tap([280, 300]);
  await driver.click("Faults");
  await driver.click("Crash");
  await driver.page.getByText("Crashes have disconnected the survivors.").waitFor();
  await driver.click("Delete");
  await driver.page.getByText(/faults .* are dropped/).waitFor();
});

browserTest("a fault during a fast run is applied at the step that was shown", async (driver) => {
  await driver.open("protocol=random&graph=ring:12&start=safe&speed=max&skip=off");
  await driver.waitForValue("step", /^\d{8,}$/);
  await driver.click("Faults");
  await driver.click("Scramble all agents");
  await driver.waitForValue("recovery", /\d/);
  await driver.click("Pause");
  const digest = await driver.getValue("digest");
  await driver.page.waitForURL(/#scenario=/);
  assert.equal(
    digest,
    runCommandAsJson("run", driver.page.url(), "--steps", await driver.getValue("step")).digest,
  );
});
