// A study's runs and values. All that the page does with them is to filter, group, sum and average.
import { groupBy, largestFirst, missing, range } from "../base/arrays";
import { get } from "../base/state";
import { Tree } from "../base/tree";
import { type ArrayRef, indices, numbers } from "../data";
import type { MetricData, StudyData, ViewData } from "./data";

export interface Group {
  label: string;
  runs: number[];
}

export class Study {
  readonly tree: Tree;
  readonly usualKeys: number[]; // by which the runs are grouped at first
  readonly xKeys: number[];
  readonly mainMetric: MetricData;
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
    this.xKeys = this.keysNamed(data.xKeys);
    this.mainMetric = data.metrics[0] as MetricData;
  }

  keysNamed(names: string[]): number[] {
    return names
      .map((name) => this.data.keys.findIndex((key) => key.name === name))
      .filter((k) => k >= 0);
  }

  code(key: number, run: number): number {
    return this.codes[key][run];
  }

  /** "solver=cg, ranks=8" */
  label(keys: number[], run: number): string {
    return keys.map((k) => `${this.data.keys[k].name}=${this.value(k, run)}`).join(", ");
  }

  namesOf(keys: number[]): string {
    return keys.map((k) => this.data.keys[k].name).join(", ");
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
    const { values } = viewOf(this.mainMetric, "exclusive");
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

  /** In the order of the keys' values, as the library has them. */
  partition(runs: number[], keys: number[]): Group[] {
    const order = (a: number, b: number) =>
      keys.reduce((so, k) => so || this.codes[k][a] - this.codes[k][b], 0);
    const byCodes = groupBy(runs.toSorted(order), (run) =>
      keys.map((k) => this.codes[k][run]).join(),
    );
    return [...byCodes.values()].map((members) => ({
      label: this.label(keys, members[0]),
      runs: members,
    }));
  }

  varies(key: number, runs: number[]): boolean {
    return runs.some((run) => this.codes[key][run] !== this.codes[key][runs[0]]);
  }

  /** The settings in which some of `runs` differ, though they are averaged. */
  mixedSettings(runs: number[]): string[] {
    return this.data.keys
      .filter((key, k) => key.setting && this.varies(k, runs))
      .map((key) => key.name);
  }
}

/** "time, exclusive, mean over the ranks" */
export function describeValues(metric: MetricData, kind: string): string {
  const hasKind = kind === "inclusive" || kind === "exclusive";
  return [metric.name, hasKind && kind, metric.basis].filter(Boolean).join(", ");
}

/** The view of this kind, or else the one that the metric has. */
export function viewOf(metric: MetricData, kind = get("kind")): ViewData {
  return metric.views.find((view) => view.kind === kind) ?? metric.views[0];
}

/** Its exclusive view, if the regions' values can be added. */
export function addends(metric: MetricData): ViewData | undefined {
  return metric.wholes && metric.views.find((view) => view.kind === "exclusive");
}
