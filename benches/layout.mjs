// The layout beside 300 ticks of d3-force, both in the browser. No graph here has a shape that is recognised.
import { ROOT, runCommandAsJson } from "../tests/browser/site.mjs";
import { listEdges, runInTab, measureMedians, timeProbe } from "./measure.mjs";

const GRAPHS = ["torus:25x40", "regular:1000,3", "tree:1000", "torus:100x100", "regular:10000,3"];

export const COLUMNS = ["Graph", "d3-force, s", "Tenure, s", "Ratio"];

function measureD3Force(site, nodes, edges) {
  return runInTab(site, "blank.html", async (page) => {
    for (const moduleName of ["dispatch", "quadtree", "timer", "force"]) {
      await page.addScriptTag({ path: `${ROOT}node_modules/d3-${moduleName}/dist/d3-${moduleName}.min.js` });
    }
    return page.evaluate(
      ([nodes, edges]) => {
        const { d3 } = globalThis;
        const start = performance.now();
        d3.forceSimulation(Array.from({ length: nodes }, () => ({})))
          .force("link", d3.forceLink(edges.map(([source, target]) => ({ source, target }))))
          .force("charge", d3.forceManyBody())
          .force("centre", d3.forceCenter())
          .stop()
          .tick(300);
        return (performance.now() - start) / 1000;
      },
      [nodes, edges],
    );
  });
}

export async function* measureRows(site, filter) {
  for (const graph of GRAPHS.filter((graph) => graph.match(filter))) {
    const nodes = runCommandAsJson("graph", graph).nodes;
    const edges = listEdges(graph);
    const [d3Seconds, tenureSeconds] = await measureMedians([
      () => measureD3Force(site, nodes, edges),
      () => timeProbe(site, graph, "compute_layout", 0),
    ]);
    yield [
      `\`${graph}\``,
      d3Seconds.toFixed(2),
      tenureSeconds.toFixed(2),
      `${(d3Seconds / tenureSeconds).toFixed(0)}×`,
    ];
  }
}
