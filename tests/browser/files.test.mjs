// Importing and exporting graph files.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { browserTest } from "./driver.mjs";
import { ROOT, runCommandAsJson } from "./site.mjs";

const AWKWARD_DIRECTORY = `${ROOT}tests/graphs/awkward/`;

function chooseFile(driver, name, text) {
  return driver.page.setInputFiles("input[type=file]", {
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(text),
  });
}

/** Pastes text, or drops it as a file. */
function transferText(driver, eventType, text) {
  return driver.page.evaluate(
    ([eventType, text]) => {
      const data = new DataTransfer();
      if (eventType === "paste") data.setData("text/plain", text);
      else data.items.add(new File([text], "dropped.txt"));
      const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      document.body.dispatchEvent(
        eventType === "paste" ? new ClipboardEvent(eventType, init) : new DragEvent(eventType, init),
      );
    },
    [eventType, text],
  );
}

browserTest(
  "pasted and dropped lists load, and say what was dropped",
  async (driver) => {
    await driver.open();
    await driver.waitForValue("step", /./);
    await transferText(driver, "paste", "<i>a</i> b\nb c\nc c\nc b\n");
    await driver.page.getByText(/dropped 1 self-loop and 1 repeated edge/).waitFor();
    await driver.page.getByText("Agent 0 “<i>a</i>” has been the only leader").waitFor();
    await transferText(driver, "drop", "1 2\n2 3\n3 4\n8 9\n");
    await driver.click("Keep the largest component");
    await driver.waitForValue("graph", "4 3");
    await transferText(driver, "paste", "https://example.org/tenure/#graph=ring:21");
    await driver.waitForValue("graph", "21 21");
  },
  { needsChromium: true },
);

browserTest("a broken or oversized file leaves the graph unchanged", async (driver) => {
  await driver.open("graph=ring:8");
  await driver.waitForValue("graph", "8 8");
  await chooseFile(driver, "cut.gml", "graph [\n node [ id 1 ]\n edge [ source 1 target 9 ]\n]");
  await driver.waitForValue("error", /^cut.gml: line 3: .*`9`/);
  await chooseFile(driver, "huge.net", "*Vertices 1000000000000\n*Edges\n1 2\n");
  await driver.waitForValue("error", /1,000,000/);
  await driver.waitForValue("graph", "8 8");
});

browserTest("a file runs in the page as it does on the command line, in either direction", async (driver) => {
  await driver.open("graph=ring:30&start=random&at=0");
  await driver.waitForValue("step", 0);
  for (const name of ["bom-header.csv", "sparse-ids.txt", "nested-groups.graphml"]) {
    const digest = (...options) =>
      runCommandAsJson("run", "start=random", "--graph", AWKWARD_DIRECTORY + name, "--steps", "5", ...options)
        .digest;
    const stepTo = async (expected) => {
      await driver.waitForValue("step", 0);
      for (let stepCount = 0; stepCount < 5; stepCount++) await driver.click("One step");
      await driver.waitForValue("digest", expected);
    };
    await chooseFile(driver, name, readFileSync(AWKWARD_DIRECTORY + name));
    await driver.waitForValue(
      "digest",
      runCommandAsJson("run", "start=random", "--graph", AWKWARD_DIRECTORY + name, "--steps", "0").digest,
    );
    await stepTo(digest());
    const isDirected = await driver.page.getByRole("checkbox", { name: "Directed" }).isChecked();
    await driver.page.getByRole("checkbox", { name: "Directed" }).click();
    await stepTo(digest(isDirected ? "--undirected" : "--directed"));
  }
});

browserTest("each lossless export opens as the same graph", async (driver) => {
  await driver.open("graph=directed-ring:6&at=0");
  await driver.waitForValue("step", 0);
  await driver.page.getByText("Export and more").click();
  await driver.click("Shuffle identifiers");
  const digest = await driver.getValue("digest");
  for (const format of ["GraphML", "DOT", "Node-link JSON"]) {
    const [name, text] = await driver.exportGraph(format);
    assert.match(name, /^directed-ring-6\.\w+$/);
    await driver.setField("graph", "path:2");
    await driver.waitForValue("graph", "2 1");
    await chooseFile(driver, name, text);
    await driver.waitForValue("graph", "6 6");
    await driver.waitForValue("digest", digest);
    assert.ok(await driver.page.getByRole("checkbox", { name: "Directed" }).isChecked());
  }
});

browserTest("a large graph is laid out, drawn and measured while it runs", async (driver) => {
  await driver.open("graph=grid:150x200&speed=max");
  await driver.page.getByText("diameter 348", { exact: false }).waitFor();
  await driver.waitForValue("phase", "safe");
  await driver.waitUntil(async () => (await driver.countPixels("population", [0x65, 0x88, 0xde])) > 20_000);
});

browserTest("an ambiguous table opens the import dialog, which can be reopened", async (driver) => {
  await driver.open("graph=ring:8");
  await driver.waitForValue("graph", "8 8");
  await chooseFile(driver, "my.network.v2.csv", "Mentor,Mentee\nAnn,Bob\nBob,Cy\n");
  await driver.waitForValue("import-preview", /^Read 3 agents and 2 edges/);
  await driver.waitForValue("graph", "8 8");
  const dialog = driver.page.getByRole("dialog");
  const confirm = () => dialog.getByRole("button", { name: "Import", exact: true }).click();
  await confirm();
  await driver.waitForValue("graph", "3 2");

  await driver.click("Import options");
  await driver.waitForValue("import-preview", /^Read 3 agents/);
  await dialog.getByLabel("Column 2").selectOption("ignored");
  await driver.waitForValue("import-preview", /^Two columns must be ends/);
  await dialog.getByLabel("Column 2").selectOption("end");
  await dialog.getByLabel("Has a header").uncheck();
  await driver.waitForValue("import-preview", /^Read 5 agents and 3 edges/);
  await confirm();
  await driver.waitForValue("graph", "5 3");
  await driver.page.getByText("Export and more").click();
  const [name] = await driver.exportGraph("Edge list");
  assert.equal(name, "my.network.v2.txt");
});

browserTest("workbooks, archives and legacy encodings open in the page", async (driver) => {
  await driver.open("graph=ring:8");
  await driver.waitForValue("graph", "8 8");
  for (const [name, counts] of [
    ["survey.xlsx", "4 4"],
    ["download.txt.gz", "5 6"],
    ["windows-1252.csv", "4 4"],
  ]) {
    await chooseFile(driver, name, readFileSync(`${ROOT}tests/graphs/reported/${name}`));
    await driver.waitForValue("graph", counts);
  }
  await driver.page.getByText("“Ålesund”").first().waitFor();
});

browserTest(
  "two dropped files are both named, and pasted links and protocols open as such",
  async (driver) => {
    await driver.open("graph=ring:8");
    await driver.waitForValue("graph", "8 8");
    await driver.page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      for (const name of ["first.txt", "second.txt"]) dataTransfer.items.add(new File(["a b\nb c"], name));
      document.body.dispatchEvent(new DragEvent("drop", { bubbles: true, cancelable: true, dataTransfer }));
    });
    await driver.page.getByText(/first.txt, and not second.txt. Read 3 agents/).waitFor();
    await transferText(driver, "paste", "(https://example.org/#graph=gri\n> d:3x4&amp;seed=6).");
    await driver.waitForValue("graph", "12 17");
    await transferText(driver, "paste", readFileSync(`${ROOT}tests/pasted/word-quotes.protocol`, "utf8"));
    await driver.page.getByRole("heading", { name: "Crown and clock" }).waitFor();
  },
  { needsChromium: true },
);
