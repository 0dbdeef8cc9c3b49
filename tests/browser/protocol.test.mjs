// Writing a protocol in the page, and running it.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";
import { runCommandAsJson } from "./site.mjs";

const COUNTER = "variable wins in 0..2\nleader when wins = 0\ninteraction\n  x.wins <- x.wins + 1\n";

const findEditor = (driver) => driver.page.getByLabel("Protocol text");
const waitForSource = (driver, pattern) =>
  driver.waitUntil(async () => pattern.test(await findEditor(driver).inputValue()));

async function replaceInSource(driver, before, after) {
  await findEditor(driver).fill((await findEditor(driver).inputValue()).replace(before, after));
}

async function runNewProtocol(driver, fragment, text) {
  await driver.open(`${fragment}&view=protocol`);
  await driver.click("New");
  await findEditor(driver).fill(text);
  await driver.click("Run");
}

async function listDraftTitles(driver) {
  await driver.click("Open");
  const titles = await driver.page.locator(".protocol .choice:has(.hint) > :first-child").allInnerTexts();
  await driver.click("Open");
  return titles.sort();
}

browserTest("a copy of P_ID replays it, and a variant runs as on the command line", async (driver) => {
  const link = "graph=ring:12&tmax=9&seed=4";
  await driver.open(`${link}&view=protocol`);
  await waitForSource(driver, /min\(id\(x\), id\(y\)\)/);
  assert.ok(!(await findEditor(driver).isEditable()));
  await driver.click("Edit a copy");
  await driver.click("Run");
  await driver.findButton("Pause").waitFor();
  await driver.goToStep("50000");
  const original = runCommandAsJson("run", link, "--steps", "50000").digest;
  await driver.waitForValue("digest", original);

  await replaceInSource(driver, "x.timer - 1, y.timer - 1, 0", "x.timer, y.timer");
  await findEditor(driver).press("Control+Enter");
  await driver.findButton("Pause").waitFor();
  await driver.goToStep("50000");
  // The address follows a moment later, and until then is that of the original.
  let variant;
  await driver.waitUntil(() => {
    const { step, digest } = runCommandAsJson("run", driver.page.url());
    variant = digest;
    return step === "50000" && digest !== original;
  });
  await driver.waitForValue("digest", variant);

  const otherTab = await driver.openAnotherTab();
  await otherTab.page.goto(driver.page.url());
  await otherTab.waitForValue("digest", variant);
  await waitForSource(otherTab, /max\(x\.timer, y\.timer\)/);
});

browserTest("an error points at its line and column, and leaves the run unchanged", async (driver) => {
  await driver.open("protocol=elimination&graph=complete:6&view=protocol&at=3");
  await driver.click("Edit a copy");
  await replaceInSource(driver, "y.leader <- 0", "y.leader = 0");
  await driver.waitForValue("error", /^line 13, column 14: expected `←` or `<-`, but found `=`$/);
  assert.equal(await driver.page.locator(".highlighted .error-token").innerText(), "=");
  await driver.click("Run");
  await driver.page.keyboard.press("Delete");
  await driver.page.keyboard.type("←");
  await driver.page.getByText("No errors.").waitFor();
  assert.equal(await driver.getValue("step"), "3");

  await driver.page.keyboard.press("End");
  await driver.page.keyboard.press("Enter");
  await waitForSource(driver, /← 0\n {4}\n/);
  await driver.page.keyboard.press("Tab");
  assert.ok(await findEditor(driver).evaluate((editor) => editor !== document.activeElement));
});

browserTest("a value outside its range stops the run, which can go back", async (driver) => {
  await runNewProtocol(driver, "graph=complete:8", COUNTER);
  await driver.waitForValue(
    "error",
    /after step 8, at line 4, column 3: x\.wins would be 3.*x = agent 2 \(wins = 2\)/,
  );
  await driver.waitForValue("step", 8);
  assert.match(await driver.page.locator(".highlighted .error-line").innerText(), /x\.wins <-/);
  await driver.goToStep("5");
  await driver.page.getByTestId("error").waitFor({ state: "detached" });
  await driver.click("Watch");
  assert.deepEqual(await driver.page.locator(".listing li.executed").allInnerTexts(), [
    "x.wins ← x.wins + 1",
  ]);
});

browserTest("a draft survives a reload, even with errors, and two tabs keep their own", async (driver) => {
  await driver.open("graph=ring:5&view=protocol");
  await driver.click("New");
  await replaceInSource(driver, "My protocol", "Shared");
  const otherTab = await driver.openAnotherTab();
  await otherTab.open("graph=ring:5&view=protocol");
  await otherTab.click("Open");
  await otherTab.page.getByRole("button", { name: /^Shared/ }).click();
  await replaceInSource(otherTab, '"Shared"', '"Second" ?');
  await driver.waitUntil(async () => (await listDraftTitles(driver)).includes("Second"));
  await replaceInSource(driver, "Shared", "First");
  await Promise.all([driver, otherTab].map(({ page }) => page.reload()));
  await waitForSource(driver, /"First"/);
  await waitForSource(otherTab, /"Second" \?/);
  assert.deepEqual(await listDraftTitles(driver), ["First", "Second"]);

  await driver.click("Delete");
  assert.deepEqual(await listDraftTitles(driver), ["Second"]);
  await driver.click("Bring it back");
  await waitForSource(driver, /"First"/);
  await driver.page.getByLabel("Another protocol").selectOption("oracle");
  await waitForSource(driver, /Ω\?/);
  assert.deepEqual(await listDraftTitles(driver), ["First", "Second"]);
});

browserTest("a file opens however it was saved, and its title stays text", async (driver) => {
  const text = `protocol "<img src=x>"\n# <b>bold</b>\n${COUNTER.replace("x.wins + 1", "1")}`;
  await driver.open("graph=ring:5&view=protocol");
  const buffer = Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  await driver.page
    .getByTestId("protocol-file")
    .setInputFiles({ name: "mine.txt", mimeType: "text/plain", buffer });
  await waitForSource(driver, /wins/);
  await driver.click("Run");
  await driver.page.locator(".setup").getByText("<b>bold</b>").waitFor();
  assert.deepEqual((await driver.download(driver.findButton("Download"))).map(String), [
    "img-src-x.protocol",
    text,
  ]);
  await driver.click("Watch");
  await driver.page.getByRole("heading", { name: "Protocol <img src=x>" }).waitFor();
});

browserTest("a text has its own parameters, starts, colours, faults and inspector", async (driver) => {
  const text = `parameter top = N\nvariable role in {IDLE, BOSS}\nvariable age in 1..top\nleader when role = BOSS
    interaction\n if x.role = BOSS then y.role <- IDLE\nstart old-guard: role <- BOSS, age <- top`;
  await runNewProtocol(driver, "graph=complete:6&agent=2", text);
  await driver.setField("top", "3");
  await driver.page.getByLabel("Start", { exact: true }).selectOption("old-guard");
  await driver.page.getByLabel("Colour by").selectOption("age");
  await driver.page.locator(".legend").getByText("age = 1").waitFor();
  await driver.click("Watch");
  await driver.goToStep("0");
  assert.equal(await driver.page.locator("[data-variable=age]").getAttribute("data-value"), "3");
  await driver.page.getByLabel("role", { exact: true }).selectOption("IDLE");
  await driver.waitForValue("leaders", 5);
  await driver.click("Faults");
  await driver.click("Plant a leader");
  await driver.waitForValue("leaders", 6);
  // The third of a variable's colours, on the leaders.
  const countGreenPixels = () => driver.countPixels("population", [0x3f, 0x9f, 0x5f]);
  await driver.waitUntil(async () => (await countGreenPixels()) > 1000);
  await driver.page.getByLabel("Colour by").selectOption("role");
  await driver.waitUntil(async () => (await countGreenPixels()) === 0);
});

browserTest("an experiment says that a draft has not been run", async (driver) => {
  await driver.open("graph=ring:5&view=protocol");
  await driver.click("New");
  await driver.click("Experiment");
  await driver.click("Go to the draft");
  await driver.click("Run");
  await driver.click("Experiment");
  await driver.page.getByLabel("Measure", { exact: true }).waitFor();
  assert.equal(await driver.page.getByTestId("unrun-draft").count(), 0);
});

browserTest(
  "a paste far past the limit is refused, and the draft stays",
  async (driver) => {
    await runNewProtocol(driver, "graph=ring:5", COUNTER);
    const isAccepted = await findEditor(driver).evaluate((editor) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", "# x\n".repeat(100_000));
      return editor.dispatchEvent(
        new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
      );
    });
    assert.ok(!isAccepted);
    await driver.waitForValue("error", /32,000 bytes/);
  },
  { needsChromium: true },
);
