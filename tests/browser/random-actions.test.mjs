// Seeded random use of every control. ACTIONS and SEED set the length and the sequence.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { browserTest } from "./driver.mjs";
import { runCommandAsJson } from "./site.mjs";

const ACTIONS = Number(process.env.ACTIONS ?? 2000);
const SEED = Number(process.env.SEED ?? 1);
const ACTIONS_PER_CHECK = 200;
const KEYS = [
  ..."asdvjrptfn.,+- ",
  "Delete",
  "Escape",
  "Control+z",
  "Control+z",
  "Control+y",
  "Control+a",
  "ArrowLeft",
  "Shift+ArrowUp",
];
const FILES = [
  "a b\nb c\nc a\nc d",
  "digraph { 1 -> 2 -> 3 -> 1 }",
  "a b\nc d",
  "{ broken",
  '{"graph": "grid:3x3", "protocol": "timer"}',
  '{"graph": "ring:7", "protocol": "majority"}',
  '{"graph": "complete:9", "protocol": "phase-clock"}',
];

/** Runs in the page. Operates a visible control, chosen by two draws below 1, and returns a description. */
function operateRandomControl([controlDraw, valueDraw]) {
  const pick = (list, draw) => list[Math.floor(draw * list.length)];
  // These leave the page, take the clipboard, or are meant to lose a drawing.
  const excludedControls = /Share|iframe| as [A-Z]|Download|Open|Remove|Sudo|Import/;
  const name = (control) => control.ariaLabel ?? (control.id || control.textContent);
  const controls = [
    ...(document.querySelector("dialog[open]") ?? document).querySelectorAll(
      "button, select, input, textarea, summary, a[href^='#']",
    ),
  ];
  const control = pick(
    controls.filter(
      (control) =>
        control.checkVisibility() &&
        !control.disabled &&
        !control.readOnly &&
        control.type !== "file" &&
        !excludedControls.test(name(control)),
    ),
    controlDraw,
  );
  // A dialog that is closing has no controls for a moment.
  if (!control) return "nothing";
  const textsByFieldId = {
    graph: [
      "ring:9",
      "grid:3x4",
      "tree:40@2",
      "flock:300",
      "star:2",
      "complete:6",
      "torus:50x50",
      "nothing:1",
    ],
    "edge-text": ["0 1\n1 2\n", "a b\nb c\nc a\n", '"open', ""],
  };
  if (control.matches("select")) control.selectedIndex = Math.floor(valueDraw * control.length);
  else if (control.matches("[type=range]"))
    control.value = Number(control.min) + valueDraw * (control.max - control.min);
  else if (control.matches("textarea:not(#edge-text)"))
    control.value =
      control.value.slice(0, valueDraw * control.value.length) +
      control.value.slice(valueDraw * control.value.length + 1);
  else if (control.matches("[type=text], textarea"))
    control.value = pick(
      textsByFieldId[control.id] ?? ["1", "2", "5", "12", "40", "1e3", "", "-1", "x", "4..8"],
      valueDraw,
    );
  else return control.click() ?? name(control);
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
  control.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  return `${name(control)} = ${control.value.slice(0, 20)}`;
}

/** In the page: returns whether every pixel of the population's canvases is transparent. */
function isCanvasEmpty() {
  const isEmpty = (canvas) =>
    canvas
      .getContext("2d")
      .getImageData(0, 0, canvas.width, canvas.height)
      .data.every((byte) => byte === 0);
  return [...document.querySelectorAll(".viewport canvas:not(.failure-site-layer)")].every(isEmpty);
}

function pasteText(text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}

async function performAction(driver, random) {
  const draw = random();
  const pick = (list) => list[Math.floor(random() * list.length)];
  const canvas = driver.page.getByTestId("population");
  if (draw < 0.55) return driver.page.evaluate(operateRandomControl, [random(), random()]);
  if (draw < 0.57) return driver.page.evaluate(pasteText, pick(FILES));
  if (!(await canvas.isVisible()))
    return draw < 0.65 && driver.page.evaluate(() => document.querySelector("nav button").click());
  const key = pick(KEYS);
  const from = [60 + 500 * random(), 120 + 400 * random()];
  const to = [60 + 500 * random(), 120 + 400 * random()];
  // The mouse would reach a menu or a notice as well as the canvas.
  const isCanvasOnTop = async () =>
    driver.page.evaluate(
      ([x, y]) => document.elementFromPoint(x, y)?.matches("canvas"),
      await driver.toPagePoint(from),
    );
  if (draw < 0.85) await canvas.press(key);
  else if (await isCanvasOnTop()) await (draw < 0.93 ? driver.tap(from) : driver.drag(from, to));
  return draw < 0.85 ? key : "mouse";
}

/** The run is the one that the scenario gives, the picture is fresh, and a reload loses nothing. */
async function assertConsistent(driver, file) {
  await driver.page.keyboard.press("Escape");
  await driver.click("Watch");
  await driver.page.locator(".busy").waitFor({ state: "detached" });
  if ((await driver.page.getByTestId("play").getAttribute("aria-label")) === "Pause")
    await driver.page.getByTestId("play").click({ force: true });
  const downloadScenario = async () => {
    const text = String(await driver.downloadSaved("Scenario as JSON"));
    await driver.page.keyboard.press("Escape");
    return text;
  };
  const saved = await downloadScenario();
  if ((await driver.getValue("step")) !== null && !(await driver.page.locator(".blocking").count())) {
    writeFileSync(file, saved);
    await driver.goToStep("30");
    await driver.waitForValue("digest", runCommandAsJson("run", file, "--steps", "30").digest);
    // An open diagram follows the run, whatever its number of steps.
    if (await driver.page.getByTestId("space-time").count())
      await driver.page.getByRole("img", { name: /steps from step \d\d?$/ }).waitFor();
    const capturePicture = () =>
      driver.page
        .locator(".viewport canvas:not(.failure-site-layer)")
        .evaluateAll((all) => all.map((canvas) => canvas.toDataURL()).join());
    const waitForFrame = () =>
      driver.page.evaluate(
        () => new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), 150)),
      );
    let shownPicture;
    await driver.waitUntil(async () => {
      const previousPicture = shownPicture;
      await waitForFrame();
      shownPicture = await capturePicture();
      return shownPicture === previousPicture;
    });
    // Switching the palette and back forces a full repaint.
    const getLegend = () => driver.page.locator(".legend").innerHTML();
    const lightLegend = await getLegend();
    await driver.page.emulateMedia({ colorScheme: "dark" });
    await driver.waitUntil(async () => lightLegend !== (await getLegend()));
    await driver.page.evaluate(() => new Promise(requestAnimationFrame));
    // Panning can move the whole graph out of view, and an empty picture is the same in both palettes.
    await driver.waitUntil(
      async () => shownPicture !== (await capturePicture()) || driver.page.evaluate(isCanvasEmpty),
    );
    await driver.page.emulateMedia({ colorScheme: "light" });
    await driver
      .waitUntil(async () => shownPicture === (await capturePicture()))
      .catch(() => assert.fail("the picture was stale"));
  }
  const graph = await driver.getValue("graph");
  if (graph.startsWith("0 ")) return;
  await driver.page.reload();
  await driver.waitForValue("graph", graph);
  const parseWithoutPositions = (text) =>
    JSON.parse(text, (key, value) => (key === "positions" ? undefined : value));
  assert.deepEqual(parseWithoutPositions(await downloadScenario()), parseWithoutPositions(saved));
}

browserTest(
  `${ACTIONS} random actions cause no panic, stale picture or lost work`,
  async (driver, consoleErrors) => {
    let state = SEED;
    const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
    const directory = mkdtempSync(join(tmpdir(), "tenure-"));
    const performedActions = [];
    await driver.open();
    await driver.waitForValue("step", /./);
    try {
      while (performedActions.push(await performAction(driver, random)) <= ACTIONS) {
        assert.deepEqual(consoleErrors, []);
        if (performedActions.length % ACTIONS_PER_CHECK === 0)
          await assertConsistent(driver, join(directory, "scenario.json"));
      }
    } catch (error) {
      const context = `after ${performedActions.length} actions, the last being ${JSON.stringify(performedActions.slice(-12))}, at ${driver.page.url().slice(0, 300)}`;
      throw new Error(`seed ${SEED} failed ${context}`, { cause: error });
    } finally {
      rmSync(directory, { recursive: true });
    }
  },
  { needsChromium: true },
);
