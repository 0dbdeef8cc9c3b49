// Each example shows what its text says.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";

const readLogEntries = async (driver, pattern) => {
  await driver.click("event log");
  return (await driver.page.locator(".log li").allInnerTexts())
    .filter((text) => pattern.test(text))
    .reverse();
};

async function assertElection(driver, agent) {
  await driver.jumpTo("Next convergence");
  await driver.waitForValue("phase", "safe");
  await driver.page.getByText(new RegExp(`^Agent ${agent} (has been|is now) the only leader`)).waitFor();
}

const CHECKS_BY_TITLE = {
  async "A first election"(driver) {
    await driver.waitForValue("leaders", 14);
    await assertElection(driver, 0);
  },
  async "A false identifier dies out"(driver) {
    await driver.waitForValue("phase", "no-leader");
    await driver.jumpTo("Next timeout");
    await driver.waitForValue("leaders", 1);
    await assertElection(driver, 0);
  },
  async "The virus war"(driver) {
    await driver.waitForValue("leaders", 20);
    await assertElection(driver, "\\d+");
    const entries = await readLogEntries(driver, /releases|is the only/);
    assert.ok(entries.findIndex((entry) => /is the only/.test(entry)) > 1);
  },
  async "A leader falls"(driver) {
    const measureMeanTerm = async () => {
      await driver.goToStep("1000000");
      return Number(await driver.getValue("mean-term"));
    };
    const before = await measureMeanTerm();
    await driver.setField("tmax", "");
    assert.equal(await driver.page.locator("#tmax").inputValue(), "384");
    await driver.setField("tmax", "18");
    assert.ok(before < 2000 && (await measureMeanTerm()) > 10 * before);
  },
  async "The leader crashes"(driver) {
    await driver.jumpTo("Next loss");
    await driver.waitForValue("step", 100);
    await driver.waitForValue("phase", "no-leader");
    await assertElection(driver, 1);
  },
  async "Timer waves"(driver) {
    await driver.waitForValue("space-time", "0 5000");
    await driver.page.getByRole("img", { name: /^timer, from 1,\d{3} to 1,280, .* agent 0,/ }).waitFor();
  },
  async "A virus circles a ring"(driver) {
    await driver.jumpTo("Next virus");
    await driver.page.getByRole("img", { name: /^timerV, from \d+ to 480, .* agent 0,/ }).waitFor();
  },
  async "A hub rules for ever"(driver) {
    await assertElection(driver, 0);
    await driver.goToStep(`${10n ** 36n}`);
    assert.deepEqual([await driver.getValue("phase"), await driver.getValue("terms")], ["safe", "0"]);
  },
  async "A directed graph"(driver) {
    await driver.page.getByText("the theorems are proved for undirected graphs only").waitFor();
    await driver.waitUntil(async () => {
      await driver.click("One step");
      return /x takes the smaller lid of y/.test(await driver.page.locator(".status").innerText());
    });
    await assertElection(driver, 0);
  },
  async "A flock of a thousand"(driver) {
    await driver.waitForValue("leaders", 1000);
    await assertElection(driver, 0);
  },
  async "Elimination gets stuck"(driver) {
    await driver.waitForValue("leaders", 8);
    await driver.goToStep("1000000");
    await driver.waitForValue("leaders", 2);
  },
  async "Shields that never fall"(driver) {
    await driver.goToStep("1000000");
    assert.deepEqual([await driver.getValue("leaders"), await driver.getValue("terms")], ["2", "0"]);
    await driver.page.getByRole("radio", { name: /random/ }).check();
    await driver.waitForValue("step", 0);
    await driver.waitForValue("leaders", 2);
    await assertElection(driver, "[012]");
  },
  async "A check finds the erratum"(driver) {
    await driver.waitForValue("check", "fails");
    await driver.page.getByText(/Agents 0 and 2 lead for ever/).waitFor();
    await driver.page.getByRole("radio", { name: /random/ }).check();
    await driver.waitForValue("check", "converges");
  },
};

/** The examples of the rest of the library, with the values of their readouts at step 20,000. */
const FINAL_VALUES_BY_TITLE = {
  "Timers at one speed": { phase: "safe", leaders: 1 },
  "A token in place of a coin": { phase: "safe", leaders: 1, terms: 0 },
  "Tokens collide": { phase: "safe", leaders: 1, terms: 0 },
  "A leader that never settles": { phase: "safe", terms: 0 },
  "Crowns climb a tree": { phase: "safe", leaders: 1 },
  "Bullets and shields": { phase: "safe", leaders: 1 },
  "Too far from a leader": { phase: "safe", leaders: 1 },
  "Leaders and minions": { phase: "safe", leaders: 1, terms: 0 },
  "An epidemic": { phase: "safe" },
  "A majority takes over": { phase: "safe" },
  "A majority of one": { phase: "safe" },
  "A clock made of epidemics": { phase: "running" },
};

async function openExample(driver, title) {
  await driver.click("Examples");
  await driver.page.getByRole("link", { name: title }).click();
  await driver.page.locator(".example-description").getByText(title).waitFor();
}

browserTest(
  "every example has its claims checked, and those of the library end as they say",
  async (driver) => {
    await driver.open("graph=path:2");
    await driver.click("Examples");
    assert.deepEqual(
      (await driver.page.locator("header .panel a").allInnerTexts()).sort(),
      Object.keys({ ...CHECKS_BY_TITLE, ...FINAL_VALUES_BY_TITLE }).sort(),
    );
    await driver.page.keyboard.press("Escape");
    for (const [title, values] of Object.entries(FINAL_VALUES_BY_TITLE)) {
      await openExample(driver, title);
      await driver.goToStep("20000");
      for (const [name, value] of Object.entries(values)) await driver.waitForValue(name, value);
    }
    await driver.page.getByLabel("Another protocol").selectOption({ label: "Tokens" });
    await driver.waitForValue("leaders", /^\d+$/);
    assert.equal(await driver.page.locator("#start").inputValue(), "all-leaders");
  },
);

for (const [title, check] of Object.entries(CHECKS_BY_TITLE)) {
  browserTest(`example: ${title}`, async (driver) => {
    await driver.open("graph=path:2");
    await openExample(driver, title);
    if (await driver.page.getByTestId("population").isVisible()) await driver.goToStep("0");
    await check(driver);
  });
}
