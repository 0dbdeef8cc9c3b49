// Every view at every size, by axe-core's rules; the keyboard alone; and browsers that lack something.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { browserTest } from "./driver.mjs";
import { ROOT } from "./site.mjs";

const AXE_SOURCE = readFileSync(`${ROOT}node_modules/axe-core/axe.min.js`, "utf8");

async function assertAccessible(driver, context) {
  await driver.page.evaluate(`void (globalThis.axe ?? (() => { ${AXE_SOURCE} })())`);
  const { violations } = await driver.page.evaluate(() => globalThis.axe.run({ preload: false }));
  const descriptions = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 120)} ${failureSummary}`),
  );
  assert.deepEqual(descriptions, [], context);
  assert.ok(
    await driver.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
    `${context} overflows the viewport`,
  );
}

for (const [width, height, colorScheme] of [
  [390, 844, "dark"],
  [768, 1024, "light"],
  [1280, 800, "dark"],
  [1920, 1080, "light"],
]) {
  browserTest(
    `every view is accessible at ${width} pixels, in the ${colorScheme}`,
    async (driver) => {
      await driver.open("protocol=random&graph=grid:3x4&tmax=30&at=500&agent=2");
      await driver.waitForValue("digest", /./);
      await assertAccessible(driver, "an agent");
      await driver.page.getByTestId("population").press("Escape");
      await driver.click("Edge list");
      await driver.page
        .locator("details")
        .evaluateAll((elements) => elements.forEach((details) => (details.open = true)));
      await assertAccessible(driver, "Watch");
      for (const name of ["Examples", "Save", "Jump", "Faults", "What is this?"]) {
        await driver.click(name);
        await assertAccessible(driver, name);
        await driver.page.keyboard.press("Escape");
      }
      await driver.click("event log");
      await driver.setField("tmax", "many");
      await assertAccessible(driver, "the log, and an error");
      await driver.click("Protocol");
      await driver.click("Edit a copy");
      await assertAccessible(driver, "Protocol");
      await driver.open("protocol=majority&graph=grid:3x4&at=40&space-time=opinion");
      await driver.waitForValue("space-time", /./);
      await driver.click("Show");
      await assertAccessible(driver, "plots, bands and the diagram");
      await driver.open(
        "graph=ring:6&start=safe&measure=holding&vary=tmax=6..14:4&max-steps=1e4&view=experiment",
      );
      await driver.waitForValue("experiment", /^done/);
      await assertAccessible(driver, "Experiment");
      await driver.open("protocol=ranking&graph=ring:5&view=check");
      await driver.waitForValue("check", "fails");
      await assertAccessible(driver, "a counterexample");
      await driver.open("graph=ring:12&view=check");
      await driver.waitForValue("check-plan", "refused");
      await assertAccessible(driver, "a refused check");
    },
    { viewport: { width, height }, colorScheme },
  );
}

/** Presses Tab until the focus is on the control with this name or id. */
async function tabTo(driver, name, key = "Tab") {
  const isFocused = (name) =>
    [
      document.activeElement.id,
      document.activeElement.ariaLabel,
      document.activeElement.textContent,
    ].includes(name);
  for (let pressCount = 0; !(await driver.page.evaluate(isFocused, name)); pressCount++) {
    assert.ok(pressCount < 200, `Tab never reaches ${name}`);
    await driver.page.keyboard.press(key);
  }
}

browserTest("the keyboard alone runs a sweep, opens a trial and edits a protocol", async (driver) => {
  const focusAndPress = async (name, ...keys) => {
    await tabTo(driver, name);
    for (const key of keys) await driver.page.keyboard.press(key);
  };
  await driver.open("graph=ring:5");
  await driver.waitForValue("graph", "5 5");
  await focusAndPress("Experiment", "Enter");
  await focusAndPress("vary", "ArrowDown");
  await focusAndPress("Run", "Enter");
  await driver.waitForValue("experiment", /^done \d+/);
  await focusAndPress("32", "Enter");
  await driver.page.getByText("The trials with tmax=32").waitFor();
  await focusAndPress("Watch the slowest trial", "Enter");
  await driver.page.getByText(/at its last step/).waitFor();
  await driver.waitForValue("phase", "safe");
  await focusAndPress("Protocol", "Enter");
  await focusAndPress("Edit a copy", "Enter");
  await driver.page.locator("#protocol-text:focus:not([readonly])").waitFor();
  await driver.page.keyboard.press("Control+Enter");
  await driver.page.getByText("This is the text that runs.").waitFor();
  await tabTo(driver, "Watch", "Shift+Tab");
  await driver.page.keyboard.press("Enter");
  await driver.waitForValue("phase", "safe");
});

browserTest("the keyboard alone runs a check and opens its counterexample", async (driver) => {
  await driver.open("protocol=ranking&graph=ring:5");
  await driver.waitForValue("graph", "5 5");
  await tabTo(driver, "Check");
  await driver.page.keyboard.press("Enter");
  await driver.waitForValue("check", "fails");
  await tabTo(driver, "Open in Watch");
  await driver.page.keyboard.press("Enter");
  await driver.page.getByTestId("population").waitFor();
  assert.equal(await driver.page.locator("#start").inputValue(), "");
});

browserTest("a browser without WebAssembly is told so", async (driver) => {
  await driver.page.addInitScript(() => delete globalThis.WebAssembly);
  await driver.open();
  await driver.page.getByText(/needs WebAssembly/).waitFor();
});

browserTest("without storage everything runs, and each failed save is reported", async (driver) => {
  const denyAccess = (owner, names) => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    names.forEach((name) => Object.defineProperty(owner, name, { get }));
  };
  await driver.page.addInitScript(`(${denyAccess})(window, ["localStorage", "sessionStorage", "indexedDB"])`);
  const bootScript = readFileSync(`${ROOT}static/boot-worker.js`, "utf8");
  await driver.page.context().route(/boot-worker/, (route) =>
    route.fulfill({
      contentType: "text/javascript",
      body: `(${denyAccess})(self, ["indexedDB"]);${bootScript}`,
    }),
  );
  await driver.open();
  await driver.waitForValue("step", /^[1-9]/);
  await driver.drawPath([
    [200, 200],
    [300, 300],
  ]);
  await driver.waitForValue("error", /could not store your drawing/);
  await driver.waitForValue("phase", "safe");
  await driver.click("Protocol");
  await driver.click("Edit a copy");
  await driver.page.getByText(/could not store the draft/).waitFor();
});

browserTest("without a clipboard the link is shown for copying", async (driver) => {
  await driver.page.addInitScript(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await driver.open("graph=ring:7&view=experiment");
  await driver.waitForValue("experiment", /^done/);
  await driver.click("Share");
  assert.match(
    await driver.page.getByLabel("Copy this:").inputValue(),
    /#protocol=id&graph=ring:7&.*view=experiment/,
  );
});
