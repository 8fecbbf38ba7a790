// Fetch the runtime's large files once. Their addresses change with their content, so they never go stale.

import { built } from "./catalog.js";
import { address } from "./page.js";

/** Resolves to a map from each file's full address to its response. `onProgress` gets a fraction. */
export async function fetchKept(paths, onProgress) {
  // There is no cache over plain HTTP, or in some private windows.
  const cache = await self.caches?.open(`toolcourse:${address("")}`).catch(() => null);
  const total = paths.reduce((sum, path) => sum + built.sizes[path], 0);
  let got = 0;
  const count = (bytes) => onProgress((got += bytes) / total);

  const files = new Map(
    await Promise.all(
      paths.map(async (path) => {
        const [url, size] = [address(path), built.sizes[path]];
        let response = await cache?.match(url);
        if (response) count(size);
        else {
          response = await fetchWhole(url, size, count);
          await cache?.put(url, response.clone()).catch(() => {}); // the disk may be full
        }
        return [url, response];
      }),
    ),
  );
  const current = Object.keys(built.sizes).map(address);
  for (const request of (await cache?.keys()) ?? []) {
    if (!current.includes(request.url)) await cache.delete(request);
  }
  return files;
}

async function fetchWhole(url, size, count) {
  const name = url.split("/").pop();
  const response = await fetch(url, { cache: "reload" }); // the browser's own cache may hold a damaged copy
  if (!response.ok) throw new Error(`The server answered ${response.status} for ${name}.`);
  const counter = new TransformStream({
    transform(chunk, output) {
      count(chunk.length);
      output.enqueue(chunk);
    },
  });
  const body = await new Response(response.body.pipeThrough(counter)).blob().catch(() => null);
  if (body?.size !== size) throw new Error(`${name} did not arrive whole.`);
  return new Response(body, { headers: { "Content-Type": name.endsWith(".wasm") ? "application/wasm" : "application/zip" } });
}
