import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { gzipSync } from "node:zlib";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".woff2": "font/woff2",
};

/**
 * Serves `dir` on loopback under `prefix`, adding `headers`, and answers what is missing with its `404.html`.
 * `types` changes the MIME types of extensions, and `gzip` compresses every answer.
 * `requests` records each answer as `{ path, status, body }`.
 */
export async function fileServer(dir, { prefix = "/", headers = {}, types = {}, gzip = false } = {}) {
  const requests = [];
  const read = (name) => readFile(join(dir, name)).catch(() => undefined);
  const server = createServer(async (request, response) => {
    const path = normalize(decodeURIComponent(request.url.split("?")[0]));
    const name = path.slice(prefix.length) + (path.endsWith("/") ? "index.html" : "");
    const found = path.startsWith(prefix) ? await read(name) : undefined;
    const [status, plain] = found ? [200, found] : [404, (await read("404.html")) ?? ""];
    const body = gzip ? gzipSync(plain) : plain;
    if (gzip) response.setHeader("content-encoding", "gzip");
    requests.push({ path, status, body });
    const type = { ...TYPES, ...types }[found ? extname(name) : ".html"] ?? "application/octet-stream";
    response.writeHead(status, { "content-type": type, ...headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => (server.close(), server.closeAllConnections());
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}${prefix}`, requests, close };
}
