/** Map.groupBy, which Node 20 lacks. */
export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function indices(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

/** At most `count` items, spread evenly. */
export function sampleOf<Item>(items: readonly Item[], count: number): Item[] {
  const size = Math.min(count, items.length);
  return Array.from({ length: size }, (_, i) => items[Math.floor((i * items.length) / size)]);
}

/** The first item, and every `stride`-th after it. */
export function thinned<Item>(items: readonly Item[], stride: number): Item[] {
  return items.filter((_, i) => i % stride === 0);
}
