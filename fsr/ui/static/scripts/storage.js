// The tab's own storage: it outlasts a reload and Back, and goes when the tab is closed.
const key = (name) => `ssag-net:${name}:1`; // raise the number when what is stored changes its form

export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(key(name)));
  } catch {
    return null; // the browser allows no storage
  }
}

/** Store the first of `versions` that there is room for, or else nothing. Return whether one was stored. */
export function keep(name, ...versions) {
  for (const version of [...versions, null]) {
    try {
      sessionStorage.setItem(key(name), JSON.stringify(version));
      return version !== null;
    } catch {
      // too large, so try the next
    }
  }
  return false;
}
