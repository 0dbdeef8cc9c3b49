// Editing a graph by mouse, touch and keyboard, and the storage of drawings.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";

const PATH = [
  [150, 300],
  [280, 300],
  [410, 300],
  [410, 430],
];

async function readPositions(driver) {
  const [, text] = await driver.exportGraph("Node-link JSON");
  return JSON.parse(text).nodes.map(({ x, y }) => [x, y]);
}

browserTest("a graph that cannot run says why, and keeps the drawing", async (driver) => {
  await driver.open();
  await driver.click("New drawing");
  await driver.tap(PATH[0]);
  await driver.waitForValue("error", /at least two agents/);
  await driver.drag(PATH[0], PATH[1]);
  await driver.tap(PATH[3]);
  await driver.waitForValue("error", /disconnected/);
  await driver.waitForValue("graph", "3 1");
  await driver.click("Move");
  await driver.click("Keep the largest component");
  await driver.waitForValue("phase", "safe");
  await driver.waitForValue("graph", "2 1");
});

browserTest("a box selects, Delete deletes, and each is one step of Undo", async (driver) => {
  await driver.open();
  await driver.drawPath(PATH);
  assert.equal(await driver.page.locator("#N").inputValue(), "4");
  await driver.click("Select");
  await driver.drag([100, 250], [330, 350]);
  await driver.page.keyboard.press("Delete");
  await driver.waitForValue("graph", "2 1");
  assert.equal(await driver.page.locator("#N").inputValue(), "2");
  await driver.page.keyboard.press("Control+z");
  await driver.waitForValue("graph", "4 3");
  await driver.tap([345, 300]);
  await driver.click("Delete");
  await driver.waitForValue("graph", "4 2");
  await driver.click("Undo");
  await driver.click("Undo");
  await driver.waitForValue("graph", "3 2");
  await driver.click("Redo");
  await driver.waitForValue("graph", "4 3");
});

browserTest("dragging an agent moves its neighbours, except pinned ones", async (driver) => {
  await driver.open();
  await driver.drawPath(PATH);
  await driver.click("Move");
  await driver.tap(PATH[0]);
  await driver.click("Pin");
  const before = await readPositions(driver);
  await driver.drag(PATH[1], [200, 100]);
  await driver.waitUntil(async () => (await readPositions(driver))[2][1] !== before[2][1]);
  assert.deepEqual((await readPositions(driver))[0], before[0]);
  await driver.click("Undo");
  assert.deepEqual(await readPositions(driver), before);
});

browserTest("the edge list and the picture stay synchronized", async (driver) => {
  await driver.open("graph=path:3");
  await driver.waitForValue("graph", "3 2");
  assert.equal(await driver.readEdgeList(), "0 1\n1 2\n");
  await driver.page.locator("#edge-text").pressSequentially("7 2\n");
  await driver.waitForValue("graph", "4 3");
  await driver.page.locator("#edge-text").fill('0 1\n"open');
  await driver.waitForValue("error", /line 2/);
  await driver.waitForValue("graph", "4 3");
  await driver.click("Undo");
  assert.equal(await driver.readEdgeList(), "0 1\n1 2\n");
});

browserTest("the keyboard alone draws a directed graph and changes an identifier", async (driver) => {
  await driver.open();
  await driver.findButton("New drawing").press("Enter");
  await driver.page.getByRole("checkbox", { name: "Directed" }).press("Space");
  for (const key of ["a", "a", "a"]) await driver.page.getByTestId("population").press(key);
  await driver.waitForValue("agent", 2);
  await driver.setField("identifier", "-5");
  await driver.page.getByText(/^Agent -5 has been the only leader/).waitFor();
  assert.equal(await driver.readEdgeList(), "0 1\n1 -5\n");
});

browserTest(
  "touch input draws, and a pinch zooms without drawing",
  async (driver) => {
    await driver.open();
    await driver.findButton("New drawing").tap();
    await driver.page.getByTestId("population").scrollIntoViewIfNeeded();
    for (const point of [
      [100, 250],
      [260, 250],
      [100, 250],
      [260, 250],
    ])
      await driver.page.touchscreen.tap(...(await driver.toPagePoint(point)));
    await driver.waitForValue("graph", "2 1");
    await driver.waitForValue("phase", "safe");
    const countLeaderPixels = () => driver.countPixels("population", [0x24, 0x56, 0xd0]);
    const before = await countLeaderPixels();
    const session = await driver.page.context().newCDPSession(driver.page);
    for (const [type, offset] of [["touchStart", 120], ["touchMove", 80], ["touchMove", 40], ["touchEnd"]]) {
      const points = await Promise.all(
        offset ? [-offset, offset].map((x) => driver.toPagePoint([180 + x, 340])) : [],
      );
      await session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: points.map(([x, y]) => ({ x, y })),
      });
    }
    await driver.waitUntil(async () => (await countLeaderPixels()) < before / 3);
    await driver.waitForValue("graph", "2 1");
  },
  { viewport: { width: 390, height: 800 }, isMobile: true, hasTouch: true },
);

browserTest("a drawing survives a reload, and a link that replaces it", async (driver) => {
  await driver.open("graph=ring:5");
  await driver.waitForValue("graph", "5 5");
  await driver.drawPath(PATH);
  await driver.setField("N", "30");
  const before = await readPositions(driver);
  await driver.page.reload();
  await driver.waitForValue("graph", "4 3");
  assert.deepEqual(
    [await driver.page.locator("#N").inputValue(), await readPositions(driver)],
    ["30", before],
  );

  await driver.open("graph=star:9");
  await driver.waitForValue("graph", "9 8");
  await driver.page.reload();
  await driver.page.getByText("Your drawings (1)").click();
  await driver.page.getByRole("button", { name: /^Drawing 1 4 agents/ }).click();
  await driver.waitForValue("graph", "4 3");
});

browserTest("two tabs that change one drawing keep both versions", async (driver) => {
  await driver.open();
  await driver.drawPath(PATH);
  await driver.page.getByText("Your drawings (1)").click();
  await driver.page.getByText(/^4 agents, \d+\//).waitFor();
  const otherTab = await driver.openAnotherTab();
  await otherTab.open();
  await otherTab.waitForValue("graph", "4 3");
  await otherTab.page.getByTestId("population").press("a");
  await otherTab.page.getByText("Your drawings (1)").click();
  await otherTab.page.getByText(/^5 agents, \d+\//).waitFor();
  await driver.drag(PATH[3], PATH[0]);
  await driver.page.getByText("Your drawings (2)").waitFor();
  await driver.page.waitForTimeout(300);
  for (const [tab, graph] of [
    [driver, "4 4"],
    [otherTab, "5 3"],
  ]) {
    await tab.page.reload();
    await tab.waitForValue("graph", graph);
  }
});
