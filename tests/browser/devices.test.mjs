// Input that is fast, composed or from another keyboard layout; a phone; and a canvas that loses its pixels.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";

const CHROMIUM_ONLY = { needsChromium: true };

const openDevTools = (driver) => driver.page.context().newCDPSession(driver.page);

browserTest(
  "a slow computer loses no key press, and New drawing focuses the canvas",
  async (driver) => {
    await driver.open("graph=ring:5");
    await driver.waitForValue("graph", "5 5");
    await (await openDevTools(driver)).send("Emulation.setCPUThrottlingRate", { rate: 4 });
    for (const intervalMs of [0, 30, 100]) {
      await driver.findButton("New drawing").press("Enter");
      await driver.page.locator("[data-testid=population]:focus").waitFor();
      await driver.page.evaluate(async (intervalMs) => {
        for (let pressCount = 0; pressCount < 8; pressCount++) {
          document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "a", bubbles: true }));
          if (intervalMs > 0) await new Promise((resolve) => setTimeout(resolve, intervalMs));
        }
      }, intervalMs);
      await driver.waitForValue("graph", "8 7");
    }
  },
  CHROMIUM_ONLY,
);

browserTest("keys select an edge on a Cyrillic layout, and Ctrl-click does not draw", async (driver) => {
  const canvas = driver.page.getByTestId("population");
  const press = (key, code, ctrlKey = false) => canvas.dispatchEvent("keydown", { key, code, ctrlKey });
  await driver.open("graph=star:4&agent=0");
  await driver.waitForValue("agent", 0);
  await press("у", "KeyE");
  await press("у", "KeyE");
  await driver.page.getByText("Edge 0 – 2").waitFor();
  await canvas.press("Delete");
  await driver.waitForValue("graph", "4 2");
  await press("я", "KeyZ", true);
  await driver.waitForValue("graph", "4 3");
  await driver.click("Draw");
  await canvas.click({ position: { x: 20, y: 100 }, modifiers: ["Control"] });
  await canvas.click({ position: { x: 20, y: 200 } });
  await driver.waitForValue("graph", "5 3");
});

browserTest("an agent is renamed in the edge list or directly, and the run is the same", async (driver) => {
  await driver.open("graph=path:3&start=random&at=9&agent=0");
  await driver.waitForValue("step", 9);
  const digest = await driver.getValue("digest");
  await driver.setField("agent-name", "Paris");
  await driver.page.getByRole("heading", { name: "Agent 0 “Paris”" }).waitFor();
  assert.equal(await driver.readEdgeList(), "Paris 1\n1 2\n");
  for (const text of ["Paris Rome\n1 2\n", "Paris Rome\nRome 2\n"])
    await driver.page.locator("#edge-text").fill(text);
  await driver.goToStep("9");
  await driver.waitForValue("digest", digest);
});

browserTest("the Experiment form keeps its keystrokes and its clicks", async (driver) => {
  await driver.open("graph=path:3&tmax=18&start=safe&measure=holding&trials=x&view=experiment");
  await driver.waitForValue("error", /trials/);
  const field = await driver.page.locator("#trials").elementHandle();
  await field.fill("1");
  await driver.page.getByTestId("error").waitFor({ state: "detached" });
  await driver.page.keyboard.type("2");
  await driver.click("Run");
  await driver.waitForValue("experiment", "done 12");
  await field.fill("1e6");
  await driver.findButton("Run").dblclick({ delay: 100 });
  await driver.waitForValue("experiment", /^running \d{3}/);
});

browserTest(
  "a field commits only once its composition has ended",
  async (driver) => {
    await driver.page.clock.install();
    await driver.open("graph=ring:5");
    await driver.waitForValue("graph", "5 5");
    await driver.page.locator("#seed").fill("");
    const session = await openDevTools(driver);
    await session.send("Input.imeSetComposition", { text: "に", selectionStart: 1, selectionEnd: 1 });
    await driver.page.locator("#seed").dispatchEvent("keydown", { key: "Enter", isComposing: true });
    await driver.page.clock.runFor(2000);
    assert.equal(await driver.page.getByTestId("error").count(), 0);
    await session.send("Input.insertText", { text: "2" });
    await driver.page.waitForURL(/seed=2/);
  },
  CHROMIUM_ONLY,
);

browserTest("every canvas is painted again after its context is restored", async (driver) => {
  await driver.open("graph=ring:12&at=500");
  await driver.waitForValue("digest", /./);
  const canvases = driver.page.locator("canvas:not(.failure-site-layer)");
  const areAllPainted = () =>
    canvases.evaluateAll((all) =>
      all.every((canvas) =>
        canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean),
      ),
    );
  await driver.waitUntil(areAllPainted);
  await canvases.evaluateAll((all) => {
    for (const canvas of all) {
      canvas.getContext("2d").reset();
      canvas.dispatchEvent(new Event("contextrestored"));
    }
  });
  await driver.waitUntil(areAllPainted);
});

browserTest(
  "on a phone, a new drawing, an opened file and its error are in view",
  async (driver) => {
    const canvas = driver.page.getByTestId("population");
    const openFile = async (text) => {
      await driver.findButton("Open file").scrollIntoViewIfNeeded();
      assert.ok(!(await driver.isInView(canvas)));
      const file = { name: "graph.txt", mimeType: "text/plain", buffer: Buffer.from(text) };
      await driver.page.setInputFiles(".setup input[type=file]", file);
    };
    await driver.open("graph=ring:5");
    await driver.findButton("New drawing").tap();
    await driver.waitUntil(() => driver.isInView(canvas));
    await openFile("not\0text");
    await driver.waitForValue("error", /graph\.txt/);
    await driver.waitUntil(() => driver.isInView(driver.page.getByTestId("error")));
    await driver.findButton("Open file").scrollIntoViewIfNeeded();
    assert.ok(await driver.isInView(driver.page.getByTestId("error")));
    await openFile("a b\nc d");
    await driver.waitForValue("error", /disconnected/);
    await driver.waitUntil(() => driver.isInView(canvas));
    const canvasBox = await canvas.boundingBox();
    assert.ok((await driver.page.locator(".blocking").boundingBox()).y >= canvasBox.y + canvasBox.height);
  },
  { viewport: { width: 390, height: 800 }, isMobile: true, hasTouch: true },
);
