const cachesByOwner = new WeakMap<object, Map<string, { version: string; value: unknown }>>();

/**
 * Returns the result of `compute`, cached under `key` for the lifetime of `owner`. A different `version` replaces the
 * entry. It caches values and not promises, so that aborting one caller never rejects another.
 */
export async function memoizeAsync<Value>(
  owner: object,
  key: string,
  compute: () => Value | Promise<Value>,
  version = '',
): Promise<Value> {
  const cache = cachesByOwner.getOrInsertComputed(owner, () => new Map());
  let entry = cache.get(key);
  if (entry?.version !== version) {
    entry = { version, value: await compute() };
    cache.set(key, entry);
  }
  return entry.value as Value;
}
