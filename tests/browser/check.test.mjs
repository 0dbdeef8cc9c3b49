// The Check view: exact results, the reduced instance, counterexamples, the search and the export.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";

async function assertClose(driver, name, expected) {
  const actual = Number(await driver.getValue(name));
  assert.ok(Math.abs(actual / expected - 1) < 1e-6, `${name} is ${actual}, and not ${expected}`);
}

browserTest("a link runs its check, whose worst start opens in Watch", async (driver) => {
  await driver.open("graph=path:3&tmax=8&view=check");
  await driver.waitForValue("check", "converges");
  await assertClose(driver, "worst-convergence", 23.5);
  await assertClose(driver, "least-holding", 496);
  const [name, model] = await driver.download(driver.findButton("Save the PRISM model"));
  assert.equal(name, "model.prism");
  assert.match(String(model), /^dtmc$/m);

  await driver.page.getByTestId("witness").click();
  await driver.waitForValue("phase", "no-leader");
  await driver.click("Check");
  await driver.page.locator("#check-over").selectOption("start");
  await driver.waitForValue("start-convergence", /./);
  await assertClose(driver, "start-convergence", 23.5);
});

browserTest("the first click on Check answers for a reduced instance", async (driver) => {
  await driver.open();
  await driver.waitForValue("graph", "14 21");
  await driver.click("Check");
  await driver.waitForValue("check-plan", "refused");
  await driver.waitForValue("check", "converges");
  await driver.page.getByText("This is the reduced instance").waitFor();
  await driver.waitForValue("graph", "14 21");
});

browserTest("a link beyond the limit is refused, and can be searched", async (driver) => {
  await driver.open("protocol=elimination&graph=ring:40&view=check");
  await driver.findButton("Check the reduced instance").waitFor();
  assert.equal(await driver.page.getByTestId("check").count(), 0);
  await driver.click("Search the full scenario for its worst start");
  await driver.waitForValue("check", "fails");
  await driver.page.getByText(/It is proved that/).waitFor();
});

browserTest("a search is cancelled, and a smaller budget finds the false identifier", async (driver) => {
  await driver.open("graph=ring:12&view=check&check-over=search&search-budget=1e14&tmax=1e9");
  await driver.page.getByTestId("check-progress").waitFor();
  await driver.click("Cancel");
  await driver.page.getByText("Cancelled.").waitFor();
  await driver.open("graph=ring:12&view=check&check-over=search&search-budget=1e7");
  await driver.waitForValue("worst", "measured");
  await driver.page.getByRole("cell", { name: "−1" }).first().waitFor();
});

browserTest("the check of all graphs draws the smallest counterexample", async (driver) => {
  await driver.open("protocol=ranking&graph=complete:4&view=check&check-over=graphs&max-agents=4");
  await driver.waitForValue("check", "fails");
  await driver.page.getByTestId("witness").click();
  await driver.waitForValue("graph", "3 2");
  await driver.goBack();
  await driver.waitForValue("check", "fails");
});

browserTest("the views can be opened for the first time in any order", async (driver) => {
  const views = ["Check", "Protocol", "Experiment"];
  for (const first of views) {
    for (const second of views.filter((view) => view !== first)) {
      await driver.page.goto("about:blank");
      await driver.open("graph=path:2&tmax=4&at=0");
      for (const view of new Set([first, second, ...views])) {
        await driver.click(view);
        await driver.page.locator(`.app[data-view=${view.toLowerCase()}] main:visible`).waitFor();
      }
    }
  }
});
