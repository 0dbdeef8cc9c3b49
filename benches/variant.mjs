// Variants of the bundled protocols, which stand for a user's own.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { runNative } from "./measure.mjs";

/**
 * Returns the fragment of `scenario` under a bundled protocol with its timers renamed, and with a further variable
 * that is constant.
 * @param {string} name
 * @param {string} scenario
 * @returns {string}
 */
export function createVariantLink(name, scenario) {
  const source = runNative("tenure", "protocol", name);
  const directory = mkdtempSync(join(tmpdir(), "tenure-"));
  const file = join(directory, "variant.protocol");
  writeFileSync(
    file,
    source.replaceAll("timer", "clock").replace("\nvariable", "\nvariable team in 0..3\nvariable"),
  );
  const link = runNative("tenure", "link", scenario, "--protocol", file);
  rmSync(directory, { recursive: true });
  return link.trim().replace(/^.*#/, "");
}
