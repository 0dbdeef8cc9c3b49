// What the static analysis gives to a protocol that the user writes.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";
import { runCommandAsJson } from "./site.mjs";

/** Opens `fragment`, and runs a copy of its protocol after `edit` has changed the text. */
async function runVariant(driver, fragment, edit) {
  const { source } = runCommandAsJson("protocol", new URLSearchParams(fragment).get("protocol"));
  await driver.open(`${fragment}&view=protocol`);
  await driver.click("New");
  await driver.page.getByLabel("Protocol text").fill(edit(source));
  await driver.click("Run");
  await driver.findButton("Pause").waitFor();
  await driver.click("Watch");
}

browserTest("a variant with other names skips, and has the estimate and its advice", async (driver) => {
  const rename = (source) => source.replaceAll("tmax", "limit").replaceAll("timer", "clock");
  await runVariant(driver, "protocol=id&graph=ring:8", rename);
  await driver.goToStep(String(10n ** 30n));
  await driver.waitForValue("estimate-state", "done");
  const { log10_steps } = runCommandAsJson("estimate", "graph=ring:8");
  assert.ok(Math.abs((await driver.getValue("estimate")) - log10_steps) < 1e-9);

  await driver.click("Choose limit for a lifetime");
  await driver.waitForValue("design-tmax", /^\d+$/);
  const advice = await driver.getValue("design-tmax");
  await driver.click(`Use limit = ${advice}, smallest`);
  await driver.waitUntil(async () => (await driver.page.locator("#limit").inputValue()) === advice);
});

browserTest("a variant of P_RD elects on a large ring", async (driver) => {
  await runVariant(driver, "protocol=random&graph=ring:300", (source) =>
    source.replace("tvirus = tmax / 2", "tvirus = tmax / 3"),
  );
  await driver.setMaxSpeed();
  await driver.waitForValue("phase", "safe");
});

browserTest("the page names the line that prevents skipping and the estimate", async (driver) => {
  const fullTimer = "x.timer <- y.timer <- tmax";
  await runVariant(driver, "protocol=id&graph=ring:8", (source) =>
    source.replace(`12:   ${fullTimer}`, "12:   x.timer <- tmax"),
  );
  const obstacle = await driver.page.getByTestId("skipping-obstacle").textContent();
  const [line] = obstacle.match(/line \d+/);
  await driver.page.locator(".estimate summary", { hasText: "not available" }).click();
  await driver.page.locator(".estimate p", { hasText: line }).waitFor();
});
