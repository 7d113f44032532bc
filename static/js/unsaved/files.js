// Chosen files, kept in the browser from one page to the next. Only IndexedDB can hold them.

const STORE = "files";

/** Resolves to the result of the request that `use` makes, or to null if the browser refuses. */
function inStore(use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("parlour-unsaved");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(STORE, "readwrite");
      const request = use(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  }).catch(() => null);
}

/** Takes pairs of a field's key and its files. Returns the key to take them back by. */
export function keepFiles(chosen) {
  return inStore((store) => (store.clear(), store.put(chosen, Date.now())));
}

/** A map from a field's key to its files. They are forgotten here. */
export async function takeFiles(key) {
  const taken = new Map();
  for (const [field, files] of (await inStore((store) => store.get(key))) ?? []) {
    const list = new DataTransfer();
    for (const file of files) {
      // A copy, since the stored one is about to be deleted. One that has changed on disk fails.
      const content = await file.arrayBuffer().catch(() => null);
      if (content) list.items.add(new File([content], file.name, file));
    }
    if (list.files.length === files.length) taken.set(field, list.files);
  }
  await inStore((store) => store.delete(key));
  return taken;
}
