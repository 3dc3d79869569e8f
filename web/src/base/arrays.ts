import type { Numbers } from "../data";

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, i) => i);
}

export function missing(count: number): Float64Array {
  return new Float64Array(count).fill(NaN);
}

/** A sum in which a missing term counts for nothing; missing only if both terms are. */
export function add(a: number, b: number): number {
  return Number.isNaN(a) ? b : Number.isNaN(b) ? a : a + b;
}

export function sum(values: Iterable<number>): number {
  let total = NaN;
  for (const value of values) total = add(total, value);
  return total;
}

/** Of the values that are present. */
export function mean(values: number[]): number {
  return sum(values) / values.filter((value) => !Number.isNaN(value)).length;
}

/** The largest size of a value, and 0 if there is none. */
export function peak(values: Numbers): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) {
    if (Math.abs(values[i]) > largest) largest = Math.abs(values[i]);
  }
  return largest;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

/** A sorted copy, the largest first and the missing last. */
export function largestFirst<T>(items: readonly T[], size: (item: T) => number): T[] {
  return items
    .map((item) => ({ item, size: size(item) }))
    .sort((a, b) => b.size - a.size || Number(Number.isNaN(a.size)) - Number(Number.isNaN(b.size)))
    .map(({ item }) => item);
}

export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
