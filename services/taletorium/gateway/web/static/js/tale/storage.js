// This device's tales and their pictures, in IndexedDB.

const KEYS = { tales: "id", pictures: ["taleId", "number"], paintings: ["taleId", "number"] };

const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open("taletorium", 2);
  opening.onupgradeneeded = () => {
    for (const [name, keyPath] of Object.entries(KEYS)) {
      if (!opening.result.objectStoreNames.contains(name)) opening.result.createObjectStore(name, { keyPath });
    }
  };
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
});

async function inStore(name, mode, ask) {
  const transaction = (await database).transaction(name, mode);
  const request = ask(transaction.objectStore(name));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

export const loadTales = () => inStore("tales", "readonly", (tales) => tales.getAll());
export const loadTale = (id) => inStore("tales", "readonly", (tales) => tales.get(id));
export const saveTale = (tale) => inStore("tales", "readwrite", (tales) => tales.put(tale));
export const loadPicture = (taleId, number) => inStore("pictures", "readonly", (all) => all.get([taleId, number]));
export const savePicture = (picture) => inStore("pictures", "readwrite", (all) => all.put(picture));
export const loadPainting = (taleId, number) => inStore("paintings", "readonly", (all) => all.get([taleId, number]));
export const savePainting = (painting) => inStore("paintings", "readwrite", (all) => all.put(painting));

/** A tale that another tab has deleted stays deleted. */
export const updateTale = (tale) =>
  inStore("tales", "readwrite", (tales) => {
    const request = tales.getKey(tale.id);
    request.onsuccess = () => request.result && tales.put(tale);
    return request;
  });

export async function shelvedTale(id = "") {
  return (await loadTale(id)) ?? Promise.reject(Object.assign(new Error("no such tale"), { code: "not_found" }));
}

export async function forgetTale(id) {
  for (const name of ["pictures", "paintings"]) {
    await inStore(name, "readwrite", (all) => all.delete(IDBKeyRange.bound([id, 0], [id, Infinity])));
  }
  await inStore("tales", "readwrite", (tales) => tales.delete(id));
}
