import { haveSameItems } from './collections';

/** Remembers a pure function's result for as long as its argument lives. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as V;
  };
}

/** Remembers the last result for each key, for as long as the other arguments stay the same. */
export function memoizeLast<K extends object, Lists extends (readonly unknown[])[], V>(
  compute: (key: K, ...lists: Lists) => V,
): (key: K, ...lists: Lists) => V {
  const results = new WeakMap<K, { lists: Lists; result: V }>();
  return (key, ...lists) => {
    const last = results.get(key);
    if (last?.lists.every((list, index) => haveSameItems(list, lists[index] ?? []))) {
      return last.result;
    }
    const result = compute(key, ...lists);
    results.set(key, { lists, result });
    return result;
  };
}

/** Remembers a pure function's result by its text. When it holds `limit` results, it starts again. */
export function memoizeByText<V>(limit: number, compute: (text: string) => V): (text: string) => V {
  const results = new Map<string, V>();
  return (text) => {
    if (results.has(text)) return results.get(text) as V;
    if (results.size >= limit) results.clear();
    const result = compute(text);
    results.set(text, result);
    return result;
  };
}
