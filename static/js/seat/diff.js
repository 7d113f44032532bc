/** The one edit that turns `before` into `after`, counted in code points as the server counts. */
export function diff(before, after) {
  const [old, now] = [[...before], [...after]];
  const shortest = Math.min(old.length, now.length);
  let at = 0;
  while (at < shortest && old[at] === now[at]) at++;
  let kept = 0;
  while (kept < shortest - at && old.at(-1 - kept) === now.at(-1 - kept)) kept++;
  return { at, deleted: old.length - at - kept, text: now.slice(at, now.length - kept).join("") };
}
