// The Experiment view: sweeps, their exports and links, cancelling, and replaying a trial.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";
import { runCommand, runCommandAsJson } from "./site.mjs";

browserTest("a sweep is set up, run, exported and shared", async (driver) => {
  await driver.open("graph=ring:5");
  await driver.waitForValue("graph", "5 5");
  await driver.click("Experiment");
  await driver.page.getByLabel("Measure", { exact: true }).selectOption("holding");
  await driver.page.getByLabel("Plot against").selectOption("tmax");
  await driver.setField("vary-values", "4..10:2");
  await driver.page.getByLabel("A curve for each").selectOption("protocol");
  await driver.setField("trials", "50");
  await driver.click("Run");
  await driver.waitForValue("experiment", "done 400");
  assert.equal(await driver.page.getByTestId("points").locator("tbody tr").count(), 8);
  assert.match(
    await driver.page.getByTestId("growth").innerText(),
    /With protocol=id the mean goes as e0\.\d+·tmax/,
  );

  const commandArguments = [
    "sweep",
    "graph=ring:5&start=safe",
    "--measure",
    "holding",
    "--trials",
    "50",
    "--vary",
    "tmax=4..10:2",
    "--vary",
    "protocol=id,random",
    "--csv",
  ];
  assert.equal(await driver.downloadText("Summary as CSV"), runCommand(...commandArguments));
  assert.equal(await driver.downloadText("Trials as CSV"), runCommand(...commandArguments, "--each"));
  const texts = await driver.page.evaluate(
    (svg) =>
      [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("svg text")].map((text) =>
        text.textContent.trim(),
      ),
    await driver.downloadText("Sweep as SVG"),
  );
  for (const text of ["protocol=random", "tmax (outside the theorems)", "shape of Ω(τ exp τ), scaled"])
    assert.ok(texts.includes(text), text);

  await driver.page.waitForURL(/trials=50.*compare=/);
  const otherTab = await driver.openAnotherTab();
  await otherTab.page.goto(driver.page.url());
  await otherTab.waitForValue("experiment", "done 400");
  assert.equal(await otherTab.getValue("mean"), await driver.getValue("mean"));
  assert.equal(runCommand("sweep", driver.page.url(), "--csv"), runCommand(...commandArguments));
});

browserTest(
  "the slowest trial opens in the Watch view, and the experiment keeps its results",
  async (driver) => {
    const link = "graph=ring:6&tmax=7&start=safe&measure=holding&vary=n=4,5&trials=40&view=experiment";
    const { slowest } = runCommandAsJson("sweep", link).rows[1];
    await driver.open(link);
    await driver.waitForValue("experiment", "done 80");
    await driver.page.getByTestId("points").getByRole("button", { name: "5" }).click();
    await driver.page.getByText("The trials with n=5").waitFor();
    await driver.click("Watch the slowest trial");
    await driver.waitForValue("step", slowest.steps);
    await driver.waitForValue("graph", "5 5");
    await driver.waitForValue("longest-term", slowest.steps);
    await driver.click("Experiment");
    await driver.waitForValue("graph", "6 6");
    assert.equal(await driver.page.locator("#seed").inputValue(), "1");
    assert.equal(await driver.page.locator(".stale").count(), 0);
    await driver.setField("trial", "41");
    await driver.waitForValue("error", /from 1 to 40/);
    await driver.setField("tmax", "9");
    await driver.click("Change them back");
    assert.equal(await driver.page.locator("#tmax").inputValue(), "7");
  },
);

browserTest(
  "Back returns from a trial, and an edit made there joins the experiment's own scenario",
  async (driver) => {
    await driver.open();
    await driver.drawPath([
      [200, 200],
      [300, 300],
      [400, 200],
    ]);
    await driver.click("Experiment");
    await driver.page.getByLabel("Plot against").selectOption("tmax");
    await driver.setField("trials", "100");
    await driver.click("Run");
    await driver.waitForValue("experiment", "done 700");
    const mean = await driver.getValue("mean");
    const readSeed = () => driver.page.locator("#seed").inputValue();
    const watchSlowestTrial = async () => {
      await driver.click("Watch the slowest trial");
      await driver.waitUntil(
        () =>
          /tmax=16|scenario=/.test(driver.page.url()) &&
          driver.page.getByText(/at its last step/).isVisible(),
      );
      await driver.page.waitForTimeout(400);
    };
    await driver.page.waitForTimeout(400);
    await watchSlowestTrial();
    await driver.page.reload();
    await driver.waitForValue("graph", "3 2");
    await driver.goBack();
    await driver.waitForValue("experiment", "done 700");
    assert.deepEqual([await driver.getValue("mean"), await readSeed()], [mean, "1"]);
    await watchSlowestTrial();
    await driver.setField("N", "9");
    await driver.click("Experiment");
    assert.deepEqual(
      await Promise.all([readSeed(), ...["#N", "#tmax"].map((id) => driver.page.locator(id).inputValue())]),
      ["1", "9", "288"],
    );
  },
);

browserTest("a trial in which a text fails can be watched", async (driver) => {
  await driver.open("graph=ring:4&view=protocol");
  await driver.click("Edit a copy");
  await driver.page
    .locator("#protocol-text")
    .fill(
      "variable wins in 0..2\nleader when wins = 0\nsafe when all(wins = 2)\ninteraction\n  x.wins <- x.wins + 1",
    );
  await driver.click("Run");
  await driver.click("Experiment");
  await driver.click("Run");
  await driver.page.getByText(/in trial \d+, with seed=/).waitFor();
  await driver.click("Watch that trial");
  await driver.page.getByText(/where the protocol fails/).waitFor();
  await driver.page
    .locator(".figure")
    .getByText(/x.wins would be 3/)
    .waitFor();
});

browserTest(
  "cancelling keeps the first trials, and the number of workers changes nothing",
  async (driver) => {
    const scenario = "graph=path:3&tmax=18&start=safe&measure=holding";
    await driver.page.addInitScript(() =>
      Object.defineProperty(navigator, "hardwareConcurrency", { value: 5 }),
    );
    await driver.open(`${scenario}&trials=1e6&view=experiment`);
    await driver.waitForValue("experiment", /^running \d\d/);
    await driver.waitForValue("mean", /\d/);
    await driver.page.getByText(/on 5 cores\. About .* left/).waitFor();
    await driver.click("Cancel");
    await driver.waitForValue("experiment", /^cancelled/);
    const trials = (await driver.downloadText("Trials as CSV")).trim().split("\n").length - 1;
    assert.equal(await driver.getValue("experiment"), `cancelled ${trials}`);
    assert.equal(
      Number(await driver.getValue("mean")),
      runCommandAsJson("trials", scenario, "--trials", String(trials)).mean,
    );
    await driver.findButton("Continue").waitFor();
    await driver.setField("trials", String(trials + 20));
    await driver.click("Run");
    await driver.waitForValue("experiment", `done ${trials + 20}`);
    assert.equal(
      Number(await driver.getValue("mean")),
      runCommandAsJson("trials", scenario, "--trials", String(trials + 20)).mean,
    );
  },
);

browserTest("censored trials say “at least”, and an invalid definition keeps the results", async (driver) => {
  await driver.open("graph=ring:12&measure=holding&trials=4&view=experiment");
  await driver.waitForValue("experiment", "done 4");
  assert.equal(await driver.page.getByTestId("mean").innerText(), "at least 10³⁶");
  assert.match(
    await driver.page.getByTestId("censoring").innerText(),
    /4 of 4 trials reached the step limit/,
  );
  await driver.page.getByLabel("Plot against").selectOption("p");
  await driver.click("Run");
  await driver.waitForValue("error", /no parameter p/);
  await driver.waitForValue("experiment", "done 4");
});
