// Browser storage, kept apart for each seat. Where it is blocked or full, the page goes on without.

const keyOf = (name) => `${name} ${location.pathname}`;

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(keyOf(name)));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(keyOf(name));
    else localStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch (error) {
    console.warn("What you type will not survive a reload while offline.", error);
  }
}
