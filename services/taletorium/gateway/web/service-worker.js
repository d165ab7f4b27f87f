// Keeps the page's own files, so that it opens offline. The gateway puts SHELL, their list, in front of this.

const PREFIX = "taletorium-";
const CACHE = PREFIX + SHELL.version;

async function keepFiles() {
  await (await caches.open(CACHE)).addAll(SHELL.files);
  await self.skipWaiting();
}

async function dropOlderFiles() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function answer(request) {
  return (await caches.match(request, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(keepFiles()));
self.addEventListener("activate", (event) => event.waitUntil(dropOlderFiles()));
self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});
