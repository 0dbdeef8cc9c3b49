// Exported figures and tables.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";
import { runCommandAsJson } from "./site.mjs";

const LABEL = "<b>&\\x_$%{";

/** The size of an image, and its texts if it is an SVG. */
function inspectImage(driver, bytes, type) {
  return driver.page.evaluate(
    async ([base64, type]) => {
      const blob = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], { type });
      if (type === "image/png")
        return createImageBitmap(blob).then(({ width, height }) => ({ width, height }));
      const svg = new DOMParser().parseFromString(await blob.text(), type);
      const texts = [...svg.querySelectorAll("text")].map((text) => text.textContent.trim());
      return { root: svg.documentElement.tagName, errors: svg.querySelectorAll("parsererror").length, texts };
    },
    [bytes.toString("base64"), type],
  );
}

browserTest(
  "the population is saved with its labels as text",
  async (driver) => {
    await driver.open("graph=path:3");
    await driver.readEdgeList();
    await driver.page.locator("#edge-text").fill(`0 1\n1 2\n2 ${JSON.stringify(LABEL)}`);
    await driver.waitForValue("phase", "safe");
    const svg = await inspectImage(driver, await driver.downloadSaved("Population as SVG"), "image/svg+xml");
    assert.ok(svg.root === "svg" && svg.errors === 0 && svg.texts.includes(LABEL));
    assert.ok(
      (await driver.downloadSaved("Population as TikZ"))
        .toString()
        .includes("{\\textless{}b\\textgreater{}\\&\\textbackslash{}x\\_\\$\\%\\{}"),
    );
    const { width, height } = await inspectImage(
      driver,
      await driver.downloadSaved("Population as PNG"),
      "image/png",
    );
    assert.ok(width > 800 && height > 300);
  },
  { colorScheme: "dark" },
);

browserTest("exported charts and tables match the run", async (driver) => {
  const link = "graph=ring:12&tmax=14&at=50000";
  await driver.open(link);
  await driver.waitForValue("step", 50_000);
  const svg = await inspectImage(driver, await driver.downloadSaved("Holding time as SVG"), "image/svg+xml");
  assert.ok(svg.errors === 0 && svg.texts.includes("Holding time (steps)") && svg.texts.includes("40,000"));
  assert.deepEqual(await inspectImage(driver, await driver.downloadSaved("Leaders as PNG"), "image/png"), {
    width: 1680,
    height: 920,
  });

  const downloadRows = async (name) =>
    (await driver.downloadSaved(name))
      .toString()
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => line.split(","));
  const { terms } = runCommandAsJson("run", link);
  const lengths = (await downloadRows("Terms as CSV"))
    .filter((row) => row[5] === "true")
    .map((row) => Number(row[4]));
  assert.deepEqual([lengths.length, `${Math.max(...lengths)}`], [terms.count, terms.longest]);
  const history = await downloadRows("History as CSV");
  assert.deepEqual(
    [history[0][0], history.at(-1)[1], Math.max(...history.map((row) => row[7]))],
    ["0", "50000", Number(terms.longest)],
  );
});
