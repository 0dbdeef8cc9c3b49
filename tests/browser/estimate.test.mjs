// The estimate beside the live chart.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";
import { runCommandAsJson } from "./site.mjs";

const openDetails = (driver) => driver.page.locator(".estimate summary").click();

/** Returns whether the failure-site layer has any painted pixel. */
const isHighlighted = (driver) =>
  driver.page
    .getByTestId("halo")
    .evaluate(
      (canvas) =>
        canvas.width > 0 &&
        canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean),
    );

browserTest(
  "the estimate starts automatically, equals the command's, and follows the scenario",
  async (driver) => {
    await driver.open("graph=ring:12");
    await driver.waitForValue("estimate-state", "done");
    const { log10_steps } = runCommandAsJson("estimate", "graph=ring:12");
    assert.ok(Math.abs((await driver.getValue("estimate")) - log10_steps) < 1e-9);
    assert.match(
      await driver.page.locator(".estimate summary").textContent(),
      /extrapolated.*age of the universe/,
    );
    assert.ok(await driver.page.evaluate(() => document.documentElement.scrollHeight <= innerHeight));
    await driver.open("graph=star:6");
    await driver.waitForValue("estimate", "infinite");
  },
);

browserTest("the failure site is highlighted, and its failure replays from a link", async (driver) => {
  await driver.open("graph=barbell:4&tmax=60");
  await driver.waitForValue("estimate-state", "done");
  assert.ok(!(await isHighlighted(driver)));
  await openDetails(driver);
  await driver.waitForValue("weak-spot", "4,5,6,7");
  await driver.waitUntil(() => isHighlighted(driver));
  await driver.page.getByRole("button", { name: "Show me how it fails" }).click();
  await driver.waitForValue("forced", /\d+/);
  const steps = await driver.getValue("forced");
  await driver.waitUntil(() => !driver.page.url().includes("graph=barbell"));
  const otherTab = await driver.openAnotherTab();
  await otherTab.page.goto(driver.page.url());
  await otherTab.waitForValue("forced", steps);
  await otherTab.waitForValue("longest-term", steps);
});

browserTest("the advice names a tmax, and its button applies it", async (driver) => {
  await driver.open("graph=path:3");
  await openDetails(driver);
  await driver.waitForValue("design-tmax", 51);
  await driver.waitForValue("estimate-state", "done");
  assert.match(await driver.page.getByTestId("estimate-curve").textContent(), /simulated[^]*paper's/);
  await driver.setField("target-time", "soon");
  await driver.waitForValue("error", /not a length of time/);
  await driver.setField("target-time", "1500 steps");
  await driver.waitForValue("design-tmax", 10);
  await driver.page.getByRole("button", { name: "Use tmax = 10, smallest" }).click();
  await driver.waitForValue("estimate", /^3\.[23]/);
});

browserTest("the parameters lead to the choice of tmax", async (driver) => {
  await driver.open("graph=ring:6");
  await driver.click("Choose tmax for a lifetime");
  await driver.waitForValue("design-tmax", /^\d+$/);
  await driver.page.getByRole("button", { name: /smallest$/ }).click();
  await driver.waitUntil(
    async () => (await driver.page.locator("#tmax").inputValue()) === (await driver.getValue("design-tmax")),
  );
});

browserTest("an anonymous protocol names the assumed leader and the worst one", async (driver) => {
  await driver.open("protocol=random&graph=star:6");
  await driver.waitForValue("estimate-state", "done");
  assert.match(
    await driver.page.locator(".estimate summary").textContent(),
    /if agent 0 leads; at worst, agent 1 holds for about/,
  );
  await openDetails(driver);
  await driver.waitForValue("worst-leader", "1");
});
