// Serves the built site from a sub-path, and opens it in Chromium. Tests and benchmarks share this.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

import { chromium, firefox } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const SUB_PATH = "/some/where/";
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

function toFileName(address) {
  const path = new URL(address, "http://localhost").pathname;
  return path.startsWith(SUB_PATH) ? path.slice(SUB_PATH.length) || "index.html" : "missing";
}

/** The size of the site's files at these addresses, each counted once, as a host would compress them. */
export function measureGzippedBytes(addresses) {
  const sizes = [...new Set(addresses.map(toFileName))].map(
    (name) => gzipSync(readFileSync(join(ROOT, "dist", name))).length,
  );
  return sizes.reduce((a, b) => a + b);
}

/** `extras` maps more names to files, beside those in dist/. Each style sheet is sent after `styleDelayMs`. */
export async function serveSite(extras = {}, styleDelayMs = 0) {
  const server = createServer(async (request, response) => {
    const name = toFileName(request.url);
    if (styleDelayMs && extname(name) === ".css") await sleep(styleDelayMs);
    const body = await readFile(extras[name] ?? join(ROOT, "dist", name)).catch(() => null);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { url: `http://127.0.0.1:${server.address().port}${SUB_PATH}`, close: () => server.close() };
}

/** The program that a variable of the environment names, or the first of `names` on the path. */
export function findProgram(variable, names) {
  const search = names.map((name) => `command -v ${name}`).join(" || ");
  return process.env[variable] ?? execFileSync("sh", ["-c", search], { encoding: "utf8" }).trim();
}

/** `BROWSER=firefox` runs the tests in the second engine. From 1.65 on, Playwright sends a command that Firefox ESR lacks. */
export const IS_FIREFOX = process.env.BROWSER === "firefox";

/** The headless shell opens no window for each profile, which saves a third of the processor time. */
const CHROMIUM_NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];

export async function openSite(extras) {
  const browser = await (IS_FIREFOX
    ? firefox.launch({
        executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]),
        channel: "moz-firefox",
      })
    : chromium.launch({
        executablePath: findProgram("CHROMIUM", CHROMIUM_NAMES),
        args: ["--disable-gpu", "--disable-quic"],
      }));
  const { url, close } = await serveSite(extras);
  return { browser, url, close: () => browser.close().finally(close) };
}

/** Each `link`, with the `digest` that it must reach in every release. */
export function readStoredLinks() {
  return readFileSync(join(ROOT, "tests", "reference", "replays.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Runs the command line, and returns its standard output. */
export function runCommand(...commandArguments) {
  const program = process.env.TENURE ?? join(ROOT, "target", "debug", "tenure");
  return execFileSync(program, commandArguments, { encoding: "utf8", maxBuffer: 1e8 });
}

/** Runs the command line with `--json`, and returns the parsed output. */
export function runCommandAsJson(...commandArguments) {
  return JSON.parse(runCommand(...commandArguments, "--json"));
}
