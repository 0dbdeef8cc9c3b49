// A user's own protocols, in millions of steps a second with skipping off: variants of the paper's beside the
// baseline's original, and protocols without a timer.
import { measureStepRates, RATE_COLUMNS } from "./steps.mjs";
import { createVariantLink } from "./variant.mjs";

/** The bundled protocol that is edited, the graph and the settings. */
const CASES = [
  ["id", "ring:12", "start=safe"],
  ["id", "torus:100x100", "start=safe"],
  ["id", "ring:12", "tmax=8"],
  ["random", "ring:12", "start=safe"],
  ["random", "regular:1000,4", "start=safe"],
  ["elimination", "regular:1000,4", "start=all-leaders"],
  ["ranking", "regular:1000,4", "start=random"],
  ["ranking", "complete:300", "start=all-leaders"],
];

export const COLUMNS = ["Variant of", "Graph", "Settings", ...RATE_COLUMNS];

export async function* measureRows(site, filter) {
  for (const [name, graph, settings] of CASES.filter((caseFields) => caseFields.join(" ").match(filter))) {
    const scenario = `graph=${graph}&${settings}`;
    const rates = await measureStepRates(site, {
      name,
      graph,
      link: createVariantLink(name, scenario),
      baselineLink: `protocol=${name}&${scenario}`,
    });
    yield [...[name, graph, settings].map((text) => `\`${text}\``), ...rates];
  }
}
