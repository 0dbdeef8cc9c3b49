// Links, and the address bar.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";
import { readStoredLinks, runCommandAsJson } from "./site.mjs";

browserTest("stored links reach their stored digests", async (driver) => {
  for (const { link, digest } of readStoredLinks()) {
    await driver.open(link);
    await driver.waitForValue("digest", digest);
  }
});

browserTest("a bad value is named beside its field, and the other fields apply", async (driver) => {
  await driver.open("protocol=random&graph=ring:7&N=9&tmax=<b>lots</b>&sede=4&at=50");
  await driver.waitForValue(
    "digest",
    runCommandAsJson("run", "protocol=random&graph=ring:7&N=9", "--steps", "50").digest,
  );
  assert.equal(await driver.page.locator("#tmax").inputValue(), "<b>lots</b>");
  assert.match(
    await driver.page.locator(".parameters").getByTestId("error").innerText(),
    /`<b>lots<\/b>` is not a whole number/,
  );
  await driver.waitForValue("error", /`sede` is not a key/);
  await driver.setField("tmax", "40");
  await driver.setField("graph", "ring:1e12");
  await driver.waitForValue("error", /limit is 1,000,000/);
  await driver.waitForValue(
    "digest",
    runCommandAsJson("run", "protocol=random&graph=ring:7&N=9&tmax=40", "--steps", "0").digest,
  );
});

browserTest("a scenario that cannot start says why", async (driver) => {
  await driver.open("protocol=random&graph=ring:7&start=false-id");
  await driver.waitForValue("error", /no `false-id` start/);
  await driver.page.getByLabel("Start", { exact: true }).selectOption("safe");
  await driver.waitForValue("phase", "safe");
  await driver.setField("N", "1e20");
  await driver.waitForValue("error", /inverse_p .* above the limit/);
});

browserTest(
  "the address follows the scenario, with one entry for each graph, and a reload keeps it",
  async (driver) => {
    await driver.open("graph=ring:7");
    await driver.waitForValue("graph", "7 7");
    const historyLength = await driver.page.evaluate(() => history.length);
    await driver.page.getByLabel("Graph", { exact: true }).selectOption("grid:4x5");
    await driver.waitForValue("graph", "20 31");
    await driver.setField("Delta", "9");
    await driver.page.waitForURL(/#protocol=id&graph=grid:4x5&Delta=9&start=all-leaders&seed=1$/);
    assert.equal(await driver.page.evaluate(() => history.length), historyLength + 1);
    await driver.page.reload();
    await driver.waitForValue("graph", "20 31");
    assert.equal(await driver.page.locator("#Delta").inputValue(), "9");
  },
);

browserTest("the view keys turn skipping off and give the compact view", async (driver) => {
  await driver.open("graph=ring:12&skip=off&embed=1&at=1e20");
  await driver.page.getByText(/Going to step 10²⁰/).waitFor();
  await driver.click("Stop here");
  await driver.waitForValue("digest", /./);
  assert.ok(
    !(await driver.page.locator("#N").isVisible()) &&
      (await driver.page.getByTestId("holding-chart").isVisible()),
  );
});

browserTest(
  "Share gives a reviewer the drawing, the faults, the step and the view",
  async (driver) => {
    await driver.open();
    await driver.drawPath([
      [150, 300],
      [280, 300],
      [410, 300],
      [410, 430],
    ]);
    await driver.click("Move");
    await driver.goToStep("70");
    await driver.click("Faults");
    await driver.click("Scramble all agents");
    await driver.page.getByText(/since the fault|Recovered/).waitFor();
    await driver.goToStep("75");
    await driver.tap([410, 300]);
    await driver.page.getByRole("group", { name: "Scale" }).getByText("log").click();
    await driver.click("Share");
    await driver.page.getByText("Link copied. It opens at step 75.").waitFor();
    const link = await driver.page.evaluate(() => navigator.clipboard.readText());
    const digest = await driver.getValue("digest");
    assert.equal(runCommandAsJson("run", link).digest, digest);

    await driver.page.goto("about:blank");
    await driver.page.goto(link);
    await driver.waitForValue("digest", digest);
    await driver.waitForValue("agent", 2);
    assert.equal(
      await driver.page.getByRole("group", { name: "Scale" }).getByText("log").getAttribute("aria-pressed"),
      "true",
    );
    await driver.tap([410, 430]);
    await driver.waitForValue("agent", 3);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

browserTest("a truncated link opens nothing, and replaces nothing", async (driver) => {
  const truncatedLink = readStoredLinks().at(-1).link.slice(0, -9);
  await driver.open(truncatedLink);
  await driver.waitForValue("error", /cut off or damaged/);
  await driver.waitForValue("graph", "0 0");
  await driver.open("graph=ring:5");
  await driver.waitForValue("graph", "5 5");
  await driver.open(truncatedLink);
  await driver.waitForValue("error", /cut off or damaged/);
  await driver.waitForValue("graph", "5 5");
});

browserTest("Back and Forward go from graph to graph", async (driver) => {
  await driver.open();
  await driver.waitForValue("graph", "14 21");
  await driver.setField("graph", "ring:5");
  await driver.page.waitForURL(/ring:5/);
  await driver.setField("N", "9");
  await driver.page.waitForURL(/N=9/);
  await driver.drawPath([
    [150, 300],
    [280, 300],
    [410, 300],
  ]);
  await driver.page.waitForURL(/#scenario=/);
  await driver.page.waitForTimeout(300);
  await driver.goBack();
  await driver.waitForValue("graph", "5 5");
  assert.equal(await driver.page.locator("#N").inputValue(), "9");
  await driver.goBack();
  await driver.waitForValue("graph", "14 21");
  await driver.page.evaluate(() => history.go(2));
  await driver.waitForValue("graph", "3 2");
});

browserTest(
  "a scenario that is too large for a link is offered as a file, which opens again",
  async (driver) => {
    await driver.open("graph=regular:3000,4&tmax=99&at=0");
    await driver.waitForValue("step", 0);
    await driver.page.getByRole("checkbox", { name: "Directed" }).click();
    await driver.goToStep("900");
    const digest = await driver.getValue("digest");
    await driver.click("Share");
    const [, buffer] = await driver.download(driver.findButton("Save the file"));
    await driver.open("graph=ring:4");
    await driver.waitForValue("graph", "4 4");
    await driver.page.setInputFiles("input[type=file]", {
      name: "large.json",
      mimeType: "application/json",
      buffer,
    });
    await driver.waitForValue("graph", "3000 6000");
    await driver.goToStep("900");
    await driver.waitForValue("digest", digest);
  },
);

browserTest(
  "a link without a graph keeps the settings of the stored drawing, and Undo adds no history entry",
  async (driver) => {
    await driver.open();
    await driver.drawPath([
      [150, 300],
      [280, 300],
      [410, 300],
    ]);
    await driver.setField("N", "30");
    await driver.page.waitForTimeout(400);
    await driver.open("seed=5&at=90");
    await driver.waitForValue("step", 90);
    await driver.page.waitForURL(/scenario=/);
    await driver.goBack();
    await driver.waitUntil(async () => (await driver.page.locator("#N").inputValue()) === "30");

    await driver.setField("graph", "star:6");
    await driver.page.waitForURL(/star:6/);
    const historyLength = await driver.page.evaluate(() => history.length);
    await driver.click("Undo");
    await driver.page.waitForURL(/scenario=/);
    await driver.click("Redo");
    await driver.page.waitForURL(/star:6/);
    assert.equal(await driver.page.evaluate(() => history.length), historyLength);
  },
);
