// A proxy that serves the site as a static host would over a slow link. A browser's own throttling misses its workers.
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

/** 10 Mbit/s, shared by all connections. */
const BYTES_PER_MS = 1250;
const ROUND_TRIP_MS = 40;
const CHUNK_BYTES = 16_384;

/**
 * Starts the proxy. Each connection and each request costs one round trip, and bodies are gzipped.
 * @param {string} siteUrl The URL of the site's directory.
 * @returns {Promise<{url: string, close: () => void}>} That directory's URL through the proxy.
 */
export async function startSlowProxy(siteUrl) {
  const files = new Map();
  const openSockets = new WeakSet();
  let linkFreeAt = 0;
  const server = createServer(async (request, response) => {
    if (!files.has(request.url)) {
      const upstream = await fetch(new URL(request.url, siteUrl));
      files.set(request.url, {
        type: upstream.headers.get("content-type"),
        body: gzipSync(await upstream.bytes()),
      });
    }
    const { type, body } = files.get(request.url);
    const roundTripCount = openSockets.has(request.socket) ? 1 : 2;
    openSockets.add(request.socket);
    await sleep(roundTripCount * ROUND_TRIP_MS);
    // GitHub Pages sends this lifetime.
    response.writeHead(200, {
      "content-type": type,
      "content-encoding": "gzip",
      "cache-control": "max-age=600",
    });
    linkFreeAt = Math.max(linkFreeAt, performance.now());
    for (let offset = 0; offset < body.length; offset += CHUNK_BYTES) {
      const chunk = body.subarray(offset, offset + CHUNK_BYTES);
      linkFreeAt += chunk.length / BYTES_PER_MS;
      await sleep(Math.max(0, linkFreeAt - performance.now()));
      response.write(chunk);
    }
    response.end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}${new URL(siteUrl).pathname}`,
    close: () => server.close(),
  };
}
