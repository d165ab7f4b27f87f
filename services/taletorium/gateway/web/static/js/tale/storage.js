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
  const transaction = (await database).transaction(Object.keys(KEYS), mode);
  const request = ask(transaction.objectStore(name));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** A tale that another tab has deleted stays deleted, and so do its pictures. */
const putIfShelved = (name, taleId, value) =>
  inStore(name, "readwrite", (store) => {
    const request = store.transaction.objectStore("tales").getKey(taleId);
    request.onsuccess = () => request.result && store.put(value);
    return request;
  });

export const loadTales = () => inStore("tales", "readonly", (tales) => tales.getAll());
export const loadTale = (id) => inStore("tales", "readonly", (tales) => tales.get(id));
export const saveTale = (tale) => inStore("tales", "readwrite", (tales) => tales.put(tale));
export const updateTale = (tale) => putIfShelved("tales", tale.id, tale);
export const loadPicture = (taleId, number) => inStore("pictures", "readonly", (all) => all.get([taleId, number]));
export const savePicture = (picture) => putIfShelved("pictures", picture.taleId, picture);
export const loadPainting = (taleId, number) => inStore("paintings", "readonly", (all) => all.get([taleId, number]));
export const savePainting = (painting) => putIfShelved("paintings", painting.taleId, painting);

export async function shelvedTale(id = "") {
  return (await loadTale(id)) ?? Promise.reject(Object.assign(new Error("no such tale"), { code: "not_found" }));
}

export const forgetTale = (id) =>
  inStore("tales", "readwrite", (tales) => {
    for (const name of ["pictures", "paintings"]) {
      tales.transaction.objectStore(name).delete(IDBKeyRange.bound([id, 0], [id, Infinity]));
    }
    return tales.delete(id);
  });
