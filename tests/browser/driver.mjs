// Drives the page for a test. Every test fails on a console error or a request to another origin.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { IS_FIREFOX, openSite } from "./site.mjs";

/** What Firefox logs for a worker that was terminated while it was loading. */
const ABORTED_LOAD = /NS_BINDING_ABORTED|AbortError|operation was aborted/;

let site;
before(async () => (site = await openSite()));
after(() => site.close());

/** Runs in the page. Firefox reports no download to Playwright, so this intercepts the next one as a data URL. */
function interceptDownload() {
  globalThis.interceptedDownload = new Promise((resolve) => {
    const reader = new FileReader();
    URL.createObjectURL = (blob) => reader.readAsDataURL(blob) ?? "";
    HTMLAnchorElement.prototype.click = function () {
      reader.onload = () => resolve([this.download, reader.result]);
    };
  });
}

class PageDriver {
  constructor(page) {
    this.page = page;
  }

  get siteUrl() {
    return site.url;
  }

  open(fragment = "") {
    return this.page.goto(site.url + (fragment && `#${fragment}`));
  }

  /** Waits for `popstate`, since Firefox reports no load to Playwright after `history.back`. */
  goBack() {
    return this.page.evaluate(
      () =>
        new Promise((resolve) => {
          addEventListener("popstate", () => resolve(), { once: true });
          history.back();
        }),
    );
  }

  getValue(name) {
    return this.page.getByTestId(name).getAttribute("data-value");
  }

  /** Waits until a readout has this value, or one that matches this pattern. */
  async waitForValue(name, expected) {
    const pattern = expected instanceof RegExp ? expected : new RegExp(`^${expected}$`);
    const matches = ([name, pattern]) =>
      [...document.querySelectorAll(`[data-testid=${name}]`)].some(({ dataset }) =>
        dataset.value?.match(pattern),
      );
    await this.page.waitForFunction(matches, [name, pattern]).catch(async () => {
      const actualValues = await this.page
        .getByTestId(name)
        .evaluateAll((elements) => elements.map(({ dataset }) => dataset.value));
      const errors = await this.page.getByTestId("error").allInnerTexts();
      assert.fail(
        `${name} is ${JSON.stringify(actualValues)}, and never ${expected}, at ${this.page.url().slice(0, 200)} ${errors}`,
      );
    });
  }

  findButton(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  click(name) {
    return this.findButton(name).click();
  }

  async setField(id, text) {
    await this.page.locator(`#${id}`).fill(text);
    await this.page.keyboard.press("Enter");
  }

  setMaxSpeed() {
    return this.page.getByLabel("Speed").press("End");
  }

  /** Converts a point of the canvas to page coordinates. */
  async toPagePoint([x, y]) {
    const box = await this.page.getByTestId("population").boundingBox();
    return [box.x + x, box.y + y];
  }

  async tap(point) {
    await this.page.mouse.click(...(await this.toPagePoint(point)));
  }

  async drag(from, to) {
    await this.page.mouse.move(...(await this.toPagePoint(from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.toPagePoint(to)), { steps: 4 });
    await this.page.mouse.up();
  }

  /** Draws a path through these points. */
  async drawPath(points) {
    await this.click("New drawing");
    await this.tap(points[0]);
    for (let index = 1; index < points.length; index++) await this.drag(points[index - 1], points[index]);
    await this.waitForValue("graph", `${points.length} ${points.length - 1}`);
  }

  async readEdgeList() {
    if (!(await this.page.locator("#edge-text").count())) await this.click("Edge list");
    return this.page.locator("#edge-text").inputValue();
  }

  /** Returns the name and the text of an exported file. */
  async exportGraph(format) {
    const button = this.findButton(`Export as ${format}`);
    if (!(await button.isVisible())) await this.page.getByText("Export and more").click();
    return (await this.download(button)).map(String);
  }

  /** Clicks `button`, and returns the name and the bytes of the download. */
  async download(button) {
    if (IS_FIREFOX) {
      await this.page.evaluate(interceptDownload);
      await button.click();
      const [name, dataUrl] = await this.page.evaluate(() => globalThis.interceptedDownload);
      return [name, Buffer.from(dataUrl.split(",")[1], "base64")];
    }
    const [download] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    return [download.suggestedFilename(), Buffer.concat(await (await download.createReadStream()).toArray())];
  }

  /** Clicks the button called `name`, and returns the text of the download. */
  async downloadText(name) {
    return String((await this.download(this.findButton(name)))[1]);
  }

  async downloadSaved(choice) {
    await this.click("Save");
    return (await this.download(this.findButton(choice)))[1];
  }

  async jumpTo(choice) {
    await this.click("Jump");
    await this.click(choice);
    await this.click("Jump");
  }

  async goToStep(step) {
    await this.click("Jump");
    await this.setField("go-to", step);
    await this.click("Jump");
    await this.waitForValue("step", step);
    await this.waitForValue("digest", /./);
  }

  /** Counts the pixels of a canvas that have `colour`. */
  countPixels(name, colour) {
    return this.page.getByTestId(name).evaluate((canvas, colour) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter(
        (_, index) =>
          index % 4 === 0 &&
          data[index + 3] > 200 &&
          colour.every((channel, channelIndex) => Math.abs(data[index + channelIndex] - channel) < 12),
      ).length;
    }, colour);
  }

  /** Waits up to 15 seconds until `predicate` returns true. */
  async waitUntil(predicate) {
    for (let attempt = 0; !(await predicate()); attempt++) {
      assert.ok(attempt < 300, `timed out waiting for ${predicate}`);
      await this.page.waitForTimeout(50);
    }
  }

  /** Returns the graph of each stored drawing, as a scenario file has it. */
  readStoredGraphs() {
    return this.page.evaluate(async () => {
      if (!(await indexedDB.databases()).some(({ name }) => name === "tenure")) return [];
      const waitForResult = (request) =>
        new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await waitForResult(indexedDB.open("tenure"));
      const texts = await waitForResult(database.transaction("drawings").objectStore("drawings").getAll());
      database.close();
      return texts.map((text) => JSON.parse(text).scenario.graph);
    });
  }

  /** Returns whether the first element of `locator` lies wholly inside the window. */
  isInView(locator) {
    return locator.first().evaluate((element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return top >= 0 && bottom <= innerHeight + 1;
    });
  }

  async openAnotherTab() {
    return new PageDriver(await this.page.context().newPage());
  }
}

/** A test in a fresh browser profile. `options` are those of a Playwright context, which only Chromium emulates. */
export function browserTest(name, body, { needsChromium, ...options } = {}) {
  const skip = IS_FIREFOX && (needsChromium || Object.keys(options).length > 0);
  test(name, { skip }, async () => {
    const context = await site.browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
    context.setDefaultTimeout(Number(process.env.TIMEOUT_MS ?? 60_000));
    const consoleErrors = [];
    context.on("console", (message) => {
      const isProblem = ["error", "warning"].includes(message.type());
      // Chromium warns about the tests' own pixel reads.
      if (isProblem && !message.text().includes("willReadFrequently")) consoleErrors.push(message.text());
    });
    context.on("weberror", (error) => consoleErrors.push(`${error.error().message}\n${error.error().stack}`));
    context.on("request", (request) => {
      const isSameOrigin = request
        .url()
        .replace(/^blob:/, "")
        .startsWith(new URL(site.url).origin);
      if (!isSameOrigin) consoleErrors.push(request.url());
    });
    try {
      await body(new PageDriver(await context.newPage()), consoleErrors);
    } finally {
      await context.close();
      assert.deepEqual(
        consoleErrors.filter((message) => !(IS_FIREFOX && ABORTED_LOAD.test(message))),
        [],
      );
    }
  });
}
