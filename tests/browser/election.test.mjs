// The Watch view: convergence, the end of a term, and the status line.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";
import { runCommandAsJson } from "./site.mjs";

const ENDED_TERM_COLOUR = [0xcf, 0x3f, 0x1b];
const CROWN_COLOUR = [0xd9, 0x9a, 0x06];

browserTest(
  "a first visit opens on a run that elects a leader within ten seconds at its default speed",
  async (driver) => {
    await driver.open();
    await driver.waitForValue("phase", "contested");
    await driver.waitForValue("phase", "safe");
    const rate = Number.parseInt(await driver.page.getByLabel("Speed").getAttribute("aria-valuetext"));
    assert.ok(rate <= 20 && (await driver.getValue("converged")) / rate < 8);
    await driver.page.getByText(/^Agent 0 has been the only leader for \d+ steps/).waitFor();
    assert.ok((await driver.countPixels("population", CROWN_COLOUR)) > 50);
    const scrollSize = await driver.page.evaluate(() => [
      document.documentElement.scrollWidth,
      document.documentElement.scrollHeight,
    ]);
    assert.deepEqual(scrollSize, [1280, 800]);
  },
);

browserTest("a drawn graph runs each protocol to safe, and a low tmax ends terms", async (driver) => {
  await driver.open();
  const corners = [
    [150, 250],
    [300, 200],
    [450, 250],
    [450, 420],
    [300, 470],
    [150, 420],
  ];
  await driver.drawPath(corners);
  await driver.tap(corners[5]);
  await driver.tap(corners[0]);
  await driver.waitForValue("graph", "6 6");
  await driver.setField("N", "8");
  await driver.setField("Delta", "5");
  assert.equal(await driver.page.locator("#tmax").inputValue(), "320");
  await driver.setMaxSpeed();
  for (const protocol of [/identifiers/, /random/]) {
    await driver.page.getByRole("radio", { name: protocol }).check();
    await driver.setField("tmax", "");
    await driver.waitForValue("phase", "safe");
    assert.deepEqual([await driver.getValue("leaders"), await driver.getValue("terms")], ["1", "0"]);
    await driver.waitUntil(async () => (await driver.countPixels("holding-chart", ENDED_TERM_COLOUR)) === 0);
    await driver.setField("tmax", "8");
    await driver.waitForValue("terms", /^\d{3,}$/);
    await driver.waitUntil(async () => (await driver.countPixels("holding-chart", ENDED_TERM_COLOUR)) > 20);
  }
});

browserTest("the offer to make the leader fall does so", async (driver) => {
  await driver.open("graph=ring:12&speed=5000");
  await driver.waitForValue("step", /^\d{4,}$/);
  await driver.click("Make the leader fall");
  await driver.waitForValue("terms", /^[1-9]/);
});

browserTest("a paused run has the digest that the command line gives", async (driver) => {
  for (const link of [
    "graph=grid:5x6&tmax=14&start=random&seed=9",
    "protocol=random&graph=directed-ring:20&start=random",
  ]) {
    await driver.open(`${link}&speed=max`);
    await driver.waitForValue("graph", /grid/.test(link) ? "30 49" : "20 20");
    await driver.waitForValue("step", /^\d{8,}$/);
    await driver.click("Pause");
    const digest = await driver.getValue("digest");
    const step = await driver.getValue("step");
    const expected = runCommandAsJson("run", link, "--steps", step);
    assert.deepEqual(
      [digest, await driver.getValue("holding"), await driver.getValue("phase")],
      [expected.digest, expected.holding, expected.phase],
    );
    await driver.click("One step");
    await driver.waitForValue("step", BigInt(step) + 1n);
    await driver.click("Restart");
    await driver.waitForValue("digest", runCommandAsJson("run", link, "--steps", "0").digest);
  }
});

browserTest(
  "a changed parameter restarts with the same seed, keeps playing, and can be undone",
  async (driver) => {
    await driver.open("graph=ring:12&seed=5&start=random&at=500");
    await driver.waitForValue("step", 500);
    await driver.setField("N", "20");
    await driver.waitForValue(
      "digest",
      runCommandAsJson("run", "graph=ring:12&seed=5&start=random&N=20", "--steps", "0").digest,
    );
    await driver.click("Play");
    await driver.click("Undo");
    assert.equal(await driver.page.locator("#N").inputValue(), "12");
    await driver.waitForValue("step", /^[1-9]/);
    await driver.click("New seed");
    assert.notEqual(await driver.page.locator("#seed").inputValue(), "5");
  },
);

browserTest("a selected agent shows its variables", async (driver) => {
  await driver.open("graph=star:7&start=false-id&at=0");
  await driver.waitForValue("step", 0);
  await driver.page.getByTestId("population").press("ArrowUp");
  await driver.waitForValue("agent", 0);
  const readVariable = (name) => driver.page.locator(`[data-variable=${name}]`).getAttribute("data-value");
  assert.deepEqual([await readVariable("lid"), await readVariable("timer")], ["-1", "672"]);
});

browserTest("the checklist shows both sides of a broken assumption", async (driver) => {
  await driver.open("graph=path:30&tmax=100&N=20");
  await driver.page.getByText("2 not met").waitFor();
  await driver.page.getByText("20 < 30").waitFor();
  await driver.page.getByText("100 < 928").waitFor();
});

browserTest("a long wait is announced, and then passed", async (driver) => {
  await driver.open("protocol=random&graph=ring:12&start=safe");
  await driver.page.getByText(/Next virus in about .*10/).waitFor();
  await driver.page.getByText(/The virus wears off/).waitFor();
  assert.ok((await driver.getValue("step")) > 1e5);
});

browserTest("a countdown that would take hours offers a smaller tmax", async (driver) => {
  await driver.open("graph=ring:100&start=false-id&tmax=1e12&speed=max");
  await driver.page.getByText(/false id expires in about .* (hours|days)/).waitFor();
  await driver.page.getByRole("button", { name: /Use a smaller/ }).click();
  await driver.waitForValue("phase", "safe");
});

browserTest(
  "a button in the caption keeps its position and its click while the text changes",
  async (driver) => {
    await driver.open("graph=ring:100&start=false-id&tmax=1e12&speed=max");
    const button = driver.page.getByRole("button", { name: /Use a smaller/ });
    await button.hover();
    const initialBox = await button.boundingBox();
    await driver.page.mouse.down();
    for (let updateCount = 0; updateCount < 5; updateCount++) {
      const step = await driver.getValue("step");
      await driver.waitUntil(async () => (await driver.getValue("step")) !== step);
      assert.deepEqual(await button.boundingBox(), initialBox);
    }
    await driver.page.mouse.up();
    await driver.waitForValue("phase", "safe");
  },
);

browserTest("a run without further events skips to the last step", async (driver) => {
  await driver.open("graph=ring:12&at=1e33&speed=max");
  await driver.waitForValue("step", 10n ** 33n);
  await driver.click("Play");
  await driver.waitForValue("step", 10n ** 36n);
  await driver.findButton("Play").waitFor();
});

browserTest("the run continues without animation frames", async (driver) => {
  await driver.page.addInitScript(() => (window.requestAnimationFrame = () => 0));
  await driver.open("graph=ring:12&speed=1000");
  await driver.waitUntil(async () => (await driver.getValue("step")) > 1500);
});

browserTest(
  "a crashed worker is replaced, with the scenario intact",
  async (driver, consoleErrors) => {
    await driver.open("graph=ring:9&tmax=77");
    await driver.waitForValue("step", /^[1-9]/);
    await Promise.all(
      driver.page
        .workers()
        .map((worker) =>
          worker.evaluate(() => void setTimeout(() => reportError(new Error("lost")))).catch(() => {}),
        ),
    );
    await driver.waitForValue("error", /scenario is intact/);
    await driver.waitForValue(
      "digest",
      runCommandAsJson("run", "graph=ring:9&tmax=77", "--steps", "0").digest,
    );
    await driver.click("Play");
    await driver.waitForValue("phase", "safe");
    await driver.setField("graph", "star:5");
    await driver.waitForValue("graph", "5 4");
    consoleErrors.splice(0, Infinity, ...consoleErrors.filter((message) => !/lost/.test(message)));
  },
  { needsChromium: true },
);

browserTest(
  "a phone shows the population first, and has no horizontal overflow",
  async (driver) => {
    await driver.open("protocol=random&graph=ring:12");
    await driver.waitForValue("step", /^[1-9]/);
    const { y, width } = await driver.page.getByTestId("population").boundingBox();
    assert.ok(y < 100 && width === 360);
    assert.equal(await driver.page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
  { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true, colorScheme: "dark" },
);
