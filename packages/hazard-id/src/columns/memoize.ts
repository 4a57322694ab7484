// Caches results by cell text without retaining the file buffer that the cell was sliced from.

/** Copies `text`. V8 stores a substring of 13 or more characters as a view that retains its parent string. */
export function copyString(text: string): string {
  return text.length < 13 ? text : JSON.parse(JSON.stringify(text));
}

/** Caches the results of `compute`. The cache is cleared when it holds `maxSize` entries. */
export function memoize<Result>(
  compute: (text: string) => Result,
  maxSize = 20_000,
): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    let result = results.get(text);
    if (result === undefined) {
      if (results.size >= maxSize) results.clear();
      const key = copyString(text);
      results.set(key, (result = compute(key)));
    }
    return result;
  };
}
