// `tenure graph FILE` on a million edges among 500,000 agents, from start to exit.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { listEdges, measureMedians, runNative, measureSeconds } from "./measure.mjs";

const NODE_COUNT = 500_000;
const GRAPH = "regular:500000,4";

export const COLUMNS = ["Format", "MB", "Seconds"];

export async function* measureRows(_site, filter) {
  const edges = listEdges(GRAPH);
  const formatEdges = (formatEdge) => edges.map(([a, b]) => `${formatEdge(a + 1, b + 1)}\n`).join("");
  const createExporter = (format) => () => runNative("tenure", "graph", GRAPH, "--export", format);
  const formatGmlNodes = () =>
    Array.from({ length: NODE_COUNT }, (_, index) => `node [ id ${index + 1} ]\n`).join("");
  const formats = {
    "Edge list": () => formatEdges((a, b) => `${a}\t${b}`),
    CSV: () => `Source,Target,Type,Weight\n${formatEdges((a, b) => `n${a},n${b},Undirected,1.0`)}`,
    GraphML: createExporter("graphml"),
    GML: () => `graph [\n${formatGmlNodes()}${formatEdges((a, b) => `edge [ source ${a} target ${b} ]`)}]\n`,
    DOT: createExporter("dot"),
    JSON: createExporter("json"),
    "Matrix Market": () =>
      `%%MatrixMarket matrix coordinate pattern symmetric\n${NODE_COUNT} ${NODE_COUNT} ${edges.length}\n${formatEdges((a, b) => `${b} ${a}`)}`,
    Pajek: () => `*Vertices ${NODE_COUNT}\n*Edges\n${formatEdges((a, b) => `${a} ${b}`)}`,
    DIMACS: () => `p edge ${NODE_COUNT} ${edges.length}\n${formatEdges((a, b) => `e ${a} ${b}`)}`,
  };
  const directory = mkdtempSync(join(tmpdir(), "tenure-"));
  for (const [name, createText] of Object.entries(formats).filter(([name]) => name.match(filter))) {
    const file = join(directory, "graph");
    const text = createText();
    writeFileSync(file, text);
    const [time] = await measureMedians([() => measureSeconds(() => runNative("tenure", "graph", file))]);
    yield [name, (text.length / 1e6).toFixed(0), time.toFixed(2)];
  }
  rmSync(directory, { recursive: true });
}
