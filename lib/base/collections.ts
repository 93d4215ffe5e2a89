export function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}

export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) append(groups, keyOf(value), value);
  return groups;
}

export function unique<T>(values: Iterable<T | undefined>): T[] {
  // Most lists are very short, and a set costs more than looking through them.
  if (Array.isArray(values) && values.length <= 8)
    return values.filter((value, at) => value !== undefined && values.indexOf(value) === at);
  return [...new Set(values)].filter((value): value is T => value !== undefined);
}

/** The one value that all agree on, if there is one. */
export function sole<T>(values: Iterable<T | undefined>): T | undefined {
  const distinct = unique(values);
  return distinct.length === 1 ? distinct[0] : undefined;
}

export function chunks<T>(values: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(values.length / size) }, (_, at) => values.slice(at * size, (at + 1) * size));
}

export function remembered<K, V>(cache: Map<K, V>, key: K, compute: () => V): V {
  const known = cache.get(key);
  if (known !== undefined || cache.has(key)) return known as V;
  const value = compute();
  cache.set(key, value);
  return value;
}

export const byText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

export function pick<T, K extends keyof T>(source: T, ...keys: K[]): Pick<T, K> {
  const picked = {} as Pick<T, K>;
  for (const key of keys) if (source[key] !== undefined) picked[key] = source[key];
  return picked;
}

/**
 * `{ ...base, ...more }`, for what is made once for each resource. Node 20 gives each object that such a spread adds
 * keys to a shape of its own, and all code that reads it is then several times slower. It loses a key `__proto__`,
 * so it is not for tags.
 */
export const extended = <Base extends object, More extends object>(
  base: Base,
  more: More,
): Omit<Base, keyof More> & More => Object.assign({}, base, more);

/** For a pure function of a text that tends to come again and again. It keeps only the last few answers. */
export function withLastAnswers<Answer>(answer: (text: string) => Answer, most = 64): (text: string) => Answer {
  const answers = new Map<string, Answer>();
  return (text) => {
    if (answers.size >= most) answers.clear();
    return remembered(answers, text, () => answer(text));
  };
}
