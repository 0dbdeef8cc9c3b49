// The space-time diagram, plots, predicates, and texts without a leader.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";
import { runCommandAsJson } from "./site.mjs";

const ELECTION_WORDS = /leader|leads|\belect|follower|crown|contested|\bterms?\b/i;
/** The colours of the first two values in the light palette. */
const VALUE_COLOURS = [
  [0x35, 0x66, 0xd6],
  [0xee, 0x8a, 0x2b],
];

const findPredicate = (driver, name) => driver.page.locator(`[data-testid=predicate][data-name=${name}]`);
const waitForPredicate = (driver, name, holds) =>
  findPredicate(driver, name)
    .and(driver.page.locator(`[data-value=${holds}]`))
    .waitFor();

/** Returns the text, the tooltips and the accessible names of the page, without the menu of protocols. */
function readAllText(driver) {
  return driver.page.locator(".app").evaluate((app) => {
    const copy = app.cloneNode(true);
    copy.querySelectorAll(".protocol-picker, dialog").forEach((element) => element.remove());
    const labels = [...copy.querySelectorAll("*")].flatMap(({ title, ariaLabel }) => [title, ariaLabel]);
    return [copy.textContent, ...labels].filter(Boolean).join("\n");
  });
}

async function setShown(driver, name) {
  await driver.click("Show");
  await driver.page.getByRole("checkbox", { name }).check();
  await driver.page.keyboard.press("Escape");
}

browserTest("the diagram and the bands open on request, and keep the run", async (driver) => {
  const link = "graph=path:40&start=false-id";
  await driver.open(`${link}&at=300`);
  await driver.waitForValue("digest", /./);
  assert.equal(await driver.page.locator(".space-time, .bands").count(), 0);
  const digest = await driver.getValue("digest");

  await setShown(driver, /^Predicates/);
  await waitForPredicate(driver, "C_lid", false);
  await driver.waitForValue("digest", digest);
  await driver.jumpTo("Next change of C_lid");
  await waitForPredicate(driver, "C_lid", true);
  await driver.waitForValue("step", runCommandAsJson("run", link, "--until", "C_lid").step);

  await setShown(driver, /^Space-time/);
  await driver.goToStep(`${10n ** 30n}`);
  await driver.waitForValue("space-time", `${10n ** 30n - 1250n} 5000`);
  assert.notEqual(await findPredicate(driver, "T_half").locator("path.undecided").getAttribute("d"), "");
  await driver.click("Fewer steps");
  await driver.waitForValue("space-time", `${10n ** 30n - 500n} 2000`);
  await driver.page.waitForURL(/space-time=timer&space-time-steps=2000&predicates=C_lid,L_lid,T_half/);
  const svg = String(await driver.downloadSaved("Space-time diagram as SVG"));
  assert.match(svg, /distance from agent 0/);
  const runLengths = [...svg.matchAll(/M\d+ \d+h(\d+)/g)].map(([, length]) => Number(length));
  assert.equal(
    runLengths.reduce((a, b) => a + b),
    40 * 500,
  );
  await driver.page.getByTestId("space-time").click({ position: { x: 5, y: 60 } });
  await driver.waitForValue("step", 10n ** 30n - 500n);
});

browserTest("a text without a leader shows what it declares, and no word of an election", async (driver) => {
  const link = "protocol=majority&graph=complete:20&start=three-to-two";
  await driver.open(`${link}&at=30`);
  await driver.waitForValue("phase", "incorrect");
  await driver.waitForValue("step", 30);
  const { plots } = runCommandAsJson("run", link, "--steps", "30", "--states");
  for (const [name, value] of Object.entries(plots))
    await driver.page.locator(`[data-name="${name}"] > [data-testid=plot][data-value="${value}"]`).waitFor();
  for (const name of ["population", "plot-chart"])
    for (const colour of VALUE_COLOURS) await driver.waitUntil(() => driver.countPixels(name, colour));
  assert.equal(await driver.page.locator("#N, #Delta, .estimate").count(), 0);
  assert.match(String(await driver.downloadSaved("Agents as SVG")), /undecided/);

  await driver.jumpTo("Next convergence");
  await driver.waitForValue("phase", "safe");
  await driver.click("event log");
  for (const menu of ["Save", "Jump", "Faults", "Show"]) {
    await driver.click(menu);
    assert.doesNotMatch(await readAllText(driver), ELECTION_WORDS);
    await driver.page.keyboard.press("Escape");
  }
  await driver.page.getByTestId("population").press("ArrowLeft");
  await driver.page.getByTestId("agent").waitFor();
  assert.doesNotMatch(await readAllText(driver), ELECTION_WORDS);

  await driver.open("protocol=phase-clock&graph=complete:20");
  await driver.waitForValue("phase", "running");
  await driver.page.locator(".series-key li").nth(11).waitFor();
  const readFills = (selector) =>
    driver.page.locator(selector).evaluateAll((paths) => paths.map((path) => path.getAttribute("fill")));
  const seriesFills = await readFills(".series-key path");
  const legendFills = await readFills(".legend path");
  assert.equal(new Set(seriesFills.filter((fill) => legendFills.includes(fill))).size, 12);
  assert.equal(await driver.page.getByTestId("holding-chart").count(), 0);
});
