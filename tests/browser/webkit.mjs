// A smoke test in WebKitGTK, which Playwright cannot drive. It needs a display: run it under xvfb-run.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { findProgram, readStoredLinks, serveSite } from "./site.mjs";

const TIMEOUT_MS = Number(process.env.TIMEOUT_MS ?? 60_000);
const POLL_INTERVAL_MS = 100;
/** WebKit runs the boot script without waiting for style sheets that are this slow. */
const STYLE_DELAY_MS = 500;

async function findFreePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Retries `assertion` until it passes, and throws its last error after the timeout. */
async function waitUntilPasses(assertion) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    try {
      return await assertion();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(POLL_INTERVAL_MS);
    }
  }
}

/** Starts WebKit until the end of the test `context`, and returns a function that posts a command of its session. */
async function startWebKit(context) {
  const port = await findFreePort();
  const driver = spawn(findProgram("WEBKIT_DRIVER", ["WebKitWebDriver"]), [`--port=${port}`], {
    stdio: "ignore",
  });
  const request = async (method, path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    assert.ok(response.ok, `${path}: ${value?.message}`);
    return value;
  };
  let session;
  context.after(async () => {
    try {
      if (session) await request("DELETE", `/session/${session.sessionId}`);
    } finally {
      driver.kill();
    }
  });
  await waitUntilPasses(() => request("GET", "/status"));
  session = await request("POST", "/session", { capabilities: {} });
  return (command, body = {}) => request("POST", `/session/${session.sessionId}/${command}`, body);
}

test("WebKit replays a packed link, and keeps a drawing through a reload", async (context) => {
  const site = await serveSite({}, STYLE_DELAY_MS);
  context.after(site.close);
  const send = await startWebKit(context);
  const findElement = (selector) => send("element", { using: "css selector", value: selector });
  const waitForScript = (script, expected) =>
    waitUntilPasses(async () =>
      assert.equal(await send("execute/sync", { script: `return ${script}`, args: [] }), expected),
    );
  const waitForValue = (name, expected) =>
    waitForScript(`document.querySelector("[data-testid=${name}]").dataset.value`, expected);
  const waitForStoredDrawing = () =>
    waitForScript(`document.querySelector(".drawing-list .hint").textContent.split(",")[0]`, "3 agents");

  const { link, digest } = readStoredLinks().findLast(({ link }) => link.includes("scenario="));
  await send("url", { url: `${site.url}#${link}` });
  await waitForValue("digest", digest);

  const [buttonId] = Object.values(await findElement("[aria-label='New drawing']"));
  await send(`element/${buttonId}/click`);
  await waitForValue("graph", "0 0");
  const origin = await findElement("[data-testid=population]");
  const moveTo = (x, y) => ({ type: "pointerMove", origin, x, y });
  const press = { type: "pointerDown", button: 0 };
  const release = { type: "pointerUp", button: 0 };
  const actions = [
    moveTo(-100, 0),
    press,
    release,
    press,
    moveTo(0, 40),
    release,
    press,
    moveTo(100, 0),
    release,
  ];
  await send("actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  await waitForValue("graph", "3 2");
  await waitForValue("phase", "safe");
  await waitForStoredDrawing();

  await send("refresh");
  await waitForValue("graph", "3 2");
  await waitForStoredDrawing();
});
