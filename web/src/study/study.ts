// A study's runs and values. All that the page does with them is to filter, group, sum and average.
import { groupBy, largestFirst, missing, range } from "../base/arrays";
import { count } from "../base/format";
import { type Changes, get, getIndex, getIndices } from "../base/state";
import { Tree } from "../base/tree";
import {
  type ArrayRef,
  indices,
  type KeyData,
  type MetricData,
  numbers,
  type StudyData,
} from "../data";
import type { ViewData } from "../data";

export interface Group {
  label: string;
  runs: number[];
}

export interface Selection {
  runs: number[]; // that pass the filters
  passes: Set<number>;
  filters: string[]; // in words
  keys: number[]; // by which they are grouped
  isRegrouped: boolean;
  groups: Group[];
}

export class Study {
  readonly tree: Tree;
  readonly usualKeys: number[];
  private readonly nodes: Uint32Array[];
  private readonly starts: number[];
  private readonly codes: Uint32Array[];

  constructor(readonly data: StudyData) {
    this.tree = new Tree(data.names, indices(data.parents));
    this.nodes = data.rows.map(indices);
    let rows = 0;
    this.starts = this.nodes.map((nodes) => (rows += nodes.length) - nodes.length);
    this.codes = data.keys.map((key) => indices(key.codes));
    this.usualKeys = this.keysNamed(data.grouping);
  }

  keysNamed(names: string[]): number[] {
    return names
      .map((name) => this.data.keys.findIndex((key) => key.name === name))
      .filter((k) => k >= 0);
  }

  value(key: number, run: number): string {
    return this.data.keys[key].values[this.codes[key][run]];
  }

  /** By node, over `runs`, of one of the metric's arrays. NaN where no run has a value. */
  means(metric: MetricData, array: ArrayRef, runs: number[]): Float64Array {
    const values = numbers(array);
    const sums = new Float64Array(this.tree.size);
    const counts = new Uint32Array(this.tree.size);
    for (const run of runs) {
      this.nodes[run].forEach((node, row) => {
        const value = values[this.starts[run] + row];
        if (Number.isNaN(value)) return;
        sums[node] += value;
        counts[node]++;
      });
    }
    const wholes = metric.absentIsZero && metric.wholes && numbers(metric.wholes);
    const measured = wholes ? runs.filter((run) => !Number.isNaN(wholes[run])).length : 0;
    return sums.map((total, node) => total / (counts[node] && Math.max(counts[node], measured)));
  }

  /** The names by their largest share of any run, so that one that grows late still counts. */
  namesBySize(): string[] {
    const { values } = viewOf(this.data.metrics[0], "exclusive");
    const all = numbers(values);
    const peaks = missing(this.tree.size);
    this.nodes.forEach((nodes, run) => {
      const own = all.subarray(this.starts[run], this.starts[run] + nodes.length);
      let total = 0;
      for (const value of own) total += Math.abs(value) || 0;
      nodes.forEach(
        (node, row) => (peaks[node] = Math.max(peaks[node] || 0, own[row] / total || 0)),
      );
    });
    const byName = groupBy(range(this.tree.size), (node) => this.tree.names[node]);
    const size = (name: string) =>
      (byName.get(name) ?? []).reduce((total, node) => total + (peaks[node] || 0), 0);
    return largestFirst([...byName.keys()], size);
  }

  selection(): Selection {
    const { keys: all, runs: names } = this.data;
    let runs = range(names.length);
    const filters: string[] = [];
    all.forEach((key, k) => {
      const wanted = new Set(chosenValues(key));
      if (wanted.size === 0) return;
      runs = runs.filter((run) => wanted.has(this.codes[k][run]));
      const values =
        wanted.size > 3 ? [count(wanted.size, "value")] : [...wanted].map((v) => key.values[v]);
      filters.push(`${key.name}=${values.join(" or ")}`);
    });
    const keys = getIndices("group", all.length) ?? this.usualKeys;
    const groups = this.partition(runs, keys);
    const isRegrouped = keys.join() !== this.usualKeys.join();
    return { runs, passes: new Set(runs), filters, keys, isRegrouped, groups };
  }

  /** In the order of the keys' values, as the library has them. */
  partition(runs: number[], keys: number[]): Group[] {
    const order = (a: number, b: number) =>
      keys.reduce((so, k) => so || this.codes[k][a] - this.codes[k][b], 0);
    const byCodes = groupBy(runs.toSorted(order), (run) =>
      keys.map((k) => this.codes[k][run]).join(),
    );
    return [...byCodes.values()].map((members) => ({
      label: keys.map((k) => `${this.data.keys[k].name}=${this.value(k, members[0])}`).join(", "),
      runs: members,
    }));
  }

  /** The chosen groups, joined where they differ only in the keys `along`. */
  series({ runs, keys }: Selection, along: number[]): Group[] {
    return this.partition(
      runs,
      keys.filter((k) => !along.includes(k)),
    );
  }

  varies(key: number, runs: number[] | Uint32Array): boolean {
    return runs.some((run) => this.codes[key][run] !== this.codes[key][runs[0]]);
  }

  /** The settings in which some of `runs` differ, though they are averaged. */
  mixedSettings(runs: number[]): string[] {
    return this.data.keys
      .filter((key, k) => key.setting && this.varies(k, runs))
      .map((key) => key.name);
  }

  metric(): MetricData {
    return this.data.metrics[getIndex("metric", this.data.metrics.length) ?? 0];
  }

  withoutFilters(): Changes {
    return Object.fromEntries(this.data.keys.map((key) => [filterKey(key), undefined]));
  }
}

export function filterKey(key: KeyData): string {
  return `where.${key.name}`;
}

export function chosenValues(key: KeyData): number[] {
  return getIndices(filterKey(key), key.values.length) ?? [];
}

/** The view of this kind, or else the one that the metric has. */
export function viewOf(metric: MetricData, kind = get("kind")): ViewData {
  return metric.views.find((view) => view.kind === kind) ?? metric.views[0];
}

/** Its exclusive view, if the regions' values can be added. */
export function addends(metric: MetricData): ViewData | undefined {
  return metric.wholes && metric.views.find((view) => view.kind === "exclusive");
}
