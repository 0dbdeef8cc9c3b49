// Complete graphs, whose edges are neither listed nor drawn.
import assert from "node:assert/strict";

import { browserTest } from "./driver.mjs";
import { runCommandAsJson } from "./site.mjs";

browserTest(
  "a complete graph beyond 2^32 arcs runs as on the command line, and refuses to list its edges",
  async (driver) => {
    const link = "protocol=majority&graph=complete:70000";
    const { step, digest } = runCommandAsJson("run", link);
    await driver.open(`${link}&at=${step}`);
    await driver.waitForValue("digest", digest);
    await driver.waitForValue("phase", "safe");
    assert.equal(await driver.getValue("graph"), "70000 2449965000");
    await driver.page.getByTestId("clique-note").getByText("Every pair").waitFor();

    await driver.goToStep("5000");
    await driver.waitForValue("digest", runCommandAsJson("run", link, "--steps", "5000").digest);

    await driver.page.getByText("Export and more").click();
    await driver.click("Export as GraphML");
    await driver.page.getByText("at most 10,000,000 can be listed").waitFor();
  },
);

browserTest(
  "a complete graph is saved without edges, and two selected agents can be made to meet",
  async (driver) => {
    await driver.open("graph=complete:100&at=0");
    await driver.waitForValue("digest", /./);
    // The 4,950 edges alone would take more bytes than this, and are more than a TikZ figure may have.
    assert.ok((await driver.downloadSaved("Population as SVG")).length < 80_000);
    assert.match(String(await driver.downloadSaved("Population as TikZ")), /tikzpicture/);

    await driver.page.getByRole("application").focus();
    await driver.page.keyboard.press("ArrowRight");
    await driver.page.keyboard.press("Shift+ArrowRight");
    await driver.page
      .getByRole("group", { name: "Selection" })
      .getByRole("button", { name: /→/ })
      .first()
      .click();
    await driver.goToStep("1");
    await driver.waitForValue("leaders", "99");
  },
);
