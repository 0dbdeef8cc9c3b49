// What the Experiment view reports for each kind of scenario and measure.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";
import { runCommand, runCommandAsJson } from "./site.mjs";

browserTest("each suggested question gets an answer", async (driver) => {
  await driver.open("view=experiment");
  await driver.waitForValue("experiment", "done 10000");
  for (const link of await driver.page.locator(".suggestions a").all()) {
    const fragment = (await link.getAttribute("href")).slice(1);
    const rows = fragment.includes("vary=")
      ? runCommandAsJson("sweep", fragment).rows
      : [runCommandAsJson("trials", fragment)];
    await link.click();
    await driver.waitForValue("experiment", `done ${rows.reduce((sum, row) => sum + row.trials, 0)}`);
    assert.equal(await driver.page.locator(".experiment").getByText("at least").count(), 0);
  }
});

browserTest(
  "a CSV of several chunks equals the command line's, and the results stay on the page",
  async (driver) => {
    await driver.open("graph=star:6&trials=100000&view=experiment");
    await driver.waitForValue("experiment", "done 100000");
    const [, bytes] = await driver.download(driver.findButton("Trials as CSV"));
    assert.ok(
      bytes.length > 1e7 &&
        String(bytes) === runCommand("trials", "graph=star:6", "--trials", "100000", "--csv", "--each"),
    );
    await driver.waitForValue("mean", /./);
  },
);

browserTest("the automatic trial count and its mean are those of the command line", async (driver) => {
  const scenario = "protocol=random&graph=lollipop:4,1&start=no-leader";
  const { trials, mean } = runCommandAsJson("trials", scenario);
  await driver.page.addInitScript(() =>
    Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 }),
  );
  await driver.open(`${scenario}&view=experiment`);
  await driver.waitForValue("experiment", `done ${trials}`);
  assert.equal(Number(await driver.getValue("mean")), mean);
});

browserTest("a demonstration does not leak into an experiment", async (driver) => {
  await driver.open("graph=lollipop:5,4");
  await driver.waitForValue("estimate-state", "done");
  await driver.page.locator(".estimate summary").click();
  await driver.click("Show me how it fails");
  await driver.waitForValue("forced", /\d+/);
  await driver.click("Experiment");
  await driver.page.getByText("The forced failure is over").waitFor();
  await driver.page.getByLabel("Measure", { exact: true }).selectOption("holding");
  await driver.setField("trials", "3");
  await driver.click("Run");
  await driver.waitForValue("experiment", "done 3");
  assert.equal(await driver.page.getByTestId("mean").innerText(), "at least 10³⁶");
  assert.equal(await driver.page.getByTestId("experiment-events").count(), 0);
});

browserTest("events are named with the result, and can be cleared", async (driver) => {
  await driver.open("graph=ring:5");
  await driver.waitForValue("graph", "5 5");
  const scenario = { graph: "ring:6", events: [{ at: 5000, kind: "crash", agent: 0 }] };
  const file = {
    name: "crash.json",
    mimeType: "application/json",
    buffer: Buffer.from(JSON.stringify(scenario)),
  };
  await driver.page.locator("input[type=file]").first().setInputFiles(file);
  await driver.page.getByText("Opened the scenario crash.json").waitFor();
  await driver.click("Experiment");
  await driver.setField("trials", "20");
  await driver.click("Run");
  await driver.waitForValue("experiment", "done 20");
  const eventWarning = driver.page.getByTestId("experiment-events");
  assert.match(await eventWarning.innerText(), /1 event: a crash of agent 0 at step 5,000.*Never reached/);
  await driver.click("Clear the events");
  await driver.click("Run");
  await eventWarning.waitFor({ state: "detached" });
});

browserTest("a directed drawing is compared with directed graphs", async (driver) => {
  await driver.open("graph=grid:3x4");
  await driver.waitForValue("graph", "12 17");
  await driver.page.getByLabel("Directed", { exact: true }).check();
  await driver.click("Experiment");
  await driver.page.getByLabel("Plot against").selectOption("graph");
  await driver.setField("vary-values", "own,grid:3x4,path,hypercube");
  await driver.setField("trials", "5");
  await driver.click("Run");
  await driver.waitForValue("experiment", "done 20");
  const rows = (await driver.downloadText("Summary as CSV")).trim().split("\n").slice(1);
  assert.deepEqual(
    rows.map((row) => row.split(",")[3]),
    ["17", "17", "11", "32"],
  );
  assert.equal(await driver.page.getByTestId("points").locator("thead th").nth(1).textContent(), "n");
});

browserTest("a disconnected gnp offers joined-gnp", async (driver) => {
  await driver.open("graph=gnp:40,0.03@5");
  await driver.waitForValue("error", /disconnected/);
  await driver.click("Use joined-gnp:40,0.03@5");
  await driver.waitForValue("graph", `40 ${runCommandAsJson("graph", "joined-gnp:40,0.03@5").edges}`);
});

browserTest("a predicate's probability and first step are those of the command line", async (driver) => {
  const fragment = "graph=ring:12&tmax=24&measure=final:T_half&max-steps=90&trials=300";
  await driver.open(`${fragment}&view=experiment`);
  await driver.waitForValue("experiment", "done 300");
  await driver.waitForValue("mean", runCommandAsJson("trials", fragment).mean);
  await driver.page.getByRole("heading", { name: "Probability of T_half at step 90" }).waitFor();

  await driver.page.locator("#measure").selectOption("first:L_lid");
  await driver.click("Run");
  await driver.waitForValue("mean", runCommandAsJson("trials", fragment, "--measure", "first:L_lid").mean);
});
