// The runs, the grouping and the metric that the reader has chosen. The link names them:
//
//   where=ranks=8&where=ranks=16   runs with either value; those of other keys narrow it further
//   group=solver&group=ranks       "group=" for no key, and nothing for the usual keys
//   metric=time
import { groupBy, range } from "../base/arrays";
import type { Child } from "../base/dom";
import { about, type Facts } from "../base/download";
import { titled } from "../base/format";
import { type Changes, get, getAllNamed, getNamed } from "../base/state";
import { type ArrayRef, indices } from "../data";
import type { MetricName } from "./data";
import type { Group, Study } from "./study";

/** These name groups and series, which another filter or grouping may not have. */
export const NO_GROUPS: Changes = {
  new: undefined,
  old: undefined,
  series: undefined,
  models: undefined,
  target: undefined,
  along: undefined,
  "losers.row": undefined,
};

export function conditionOf(study: Study, key: number, value: number): string {
  const { name, values } = study.data.keys[key];
  return `${name}=${values[value]}`;
}

/** A key and the index of its value; or null for a condition that all runs meet. */
function readCondition(study: Study, text: string): [number, number] | null | undefined {
  for (const [k, { name, values }] of study.data.keys.entries()) {
    const value = text.startsWith(`${name}=`) ? values.indexOf(text.slice(name.length + 1)) : -1;
    if (value >= 0) return [k, value];
  }
  return study.data.shared.rows.some((row) => row.join("=") === text) ? null : undefined;
}

/** The chosen values of each key that has any. */
export function chosenFilters(study: Study): Map<number, number[]> {
  const conditions = getAllNamed("where", "run with", (text) => readCondition(study, text));
  const byKey = groupBy(
    conditions.filter((condition) => condition !== null),
    ([key]) => key,
  );
  return new Map([...byKey].map(([key, list]) => [key, list.map(([, value]) => value)]));
}

export function chosenKeys(study: Study): number[] {
  const keys = getAllNamed("group", "key", (name) => study.keysNamed([name]).at(0));
  return get("group") === undefined ? study.usualKeys : [...new Set(keys)];
}

/** The x keys stay last, so that a group keeps its label when a key is switched off and on. */
export function groupedBy(study: Study, keys: number[]): Changes {
  const place = (key: number) =>
    study.xKeys.includes(key) ? 2 : study.usualKeys.includes(key) ? 0 : 1;
  const sorted = keys.toSorted(
    (a, b) => place(a) - place(b) || study.usualKeys.indexOf(a) - study.usualKeys.indexOf(b),
  );
  const names = sorted.map((key) => study.data.keys[key].name);
  const isUsual = sorted.join() === study.usualKeys.join();
  return { ...NO_GROUPS, group: isUsual ? undefined : names.length > 0 ? names : "" };
}

/** Its name, with its unit if another metric has that name too. */
export function metricId(study: Study, metric: MetricName): string {
  const hasNamesake = study.data.metrics.some((one) => one !== metric && one.name === metric.name);
  return hasNamesake || !metric.name ? `${metric.name} [${metric.unit}]` : metric.name;
}

function chosenMetric(study: Study): number {
  const { metrics } = study.data;
  const find = (id: string) =>
    range(metrics.length).find((m) => metricId(study, metrics[m]) === id);
  return getNamed("metric", "metric", find) ?? 0;
}

export class Selection {
  readonly filters: Map<number, number[]>;
  readonly runs: number[]; // that pass the filters
  readonly passes: Set<number>;
  readonly keys: number[]; // by which they are grouped
  readonly groups: Group[];
  readonly series: Group[]; // the groups, joined along x
  readonly metric: number;

  constructor(readonly study: Study) {
    this.filters = chosenFilters(study);
    const wanted = [...this.filters].map(([key, values]) => ({ key, values: new Set(values) }));
    this.runs = range(study.data.runs.length).filter((run) =>
      wanted.every(({ key, values }) => values.has(study.code(key, run))),
    );
    this.passes = new Set(this.runs);
    this.keys = chosenKeys(study);
    this.groups = study.partition(this.runs, this.keys);
    this.series = study.partition(this.runs, this.seriesKeys);
    this.metric = chosenMetric(study);
  }

  get seriesKeys(): number[] {
    return this.keys.filter((key) => !this.study.xKeys.includes(key));
  }

  get isAlongX(): boolean {
    return this.study.xKeys.every((key) => this.keys.includes(key));
  }

  get isRegrouped(): boolean {
    return this.keys.join() !== this.study.usualKeys.join();
  }

  get isUsualButForFilters(): boolean {
    return !this.isRegrouped && this.metric === 0;
  }

  /** So the page holds its results. */
  get isUsual(): boolean {
    return this.isUsualButForFilters && this.runs.length === this.study.data.runs.length;
  }

  get metricName(): MetricName {
    return this.study.data.metrics[this.metric];
  }

  keepsAll(runs: ArrayRef): boolean {
    return indices(runs).every((run) => this.passes.has(run));
  }

  keepsAny(runs: ArrayRef): boolean {
    return indices(runs).some((run) => this.passes.has(run));
  }

  /** "solver=cg, ranks=4 or 8" */
  describeFilters(): string {
    const describe = ([key, chosen]: [number, number[]]) => {
      const { name, values } = this.study.data.keys[key];
      return `${name}=${chosen
        .toSorted((a, b) => a - b)
        .map((v) => values[v])
        .join(" or ")}`;
    };
    return [...this.filters].map(describe).join(", ");
  }

  /** Has the downloads among the children say what they are of. */
  about(facts: Facts, ...children: Child[]): HTMLElement {
    const { name, unit } = this.metricName;
    const grouping = this.isRegrouped && `by ${this.study.namesOf(this.keys) || "nothing"}`;
    const filter = this.describeFilters();
    return about({ metric: titled(name, unit), filter, grouping, ...facts }, children);
  }
}
