// What became of each benchmark between an old and a new version.
import { clamp, peak } from "../base/arrays";
import { type Child, html } from "../base/dom";
import { about } from "../base/download";
import * as format from "../base/format";
import { ANY } from "../base/links";
import { getNamed, live } from "../base/state";
import type { Part } from "../part";
import { card, pair } from "../widgets/controls";
import { showLink } from "../widgets/reveal";
import { type Column, mixedAmountColumns, numberColumn, tableCard } from "../widgets/table";
import { term } from "../widgets/term";
import {
  type Change,
  changeColumns,
  interval,
  percent,
  type RegionData,
  regionsCard,
  whisker,
} from "./changes";

type Verdict = "failed" | "missing" | "slower" | "faster" | "inconclusive" | "unchanged";

interface JudgementData extends Change {
  name: string; // in links
  benchmark: string;
  metric: string;
  unit: string;
  verdict: Verdict;
  reason: string | null; // why it failed or is missing
  higherIsBetter: boolean;
  old: number | null;
  new: number | null;
  oldRuns: number | null;
  newRuns: number | null;
  regions: RegionData[];
}

/** What src/report/compare/comparison.c writes. */
export interface ComparisonData {
  old: string;
  new: string;
  threshold: number;
  judgements: JudgementData[]; // the worst first
}

function toneOf({ verdict }: JudgementData): string | undefined {
  if (verdict === "faster") return "better";
  return ["failed", "missing", "slower"].includes(verdict) ? "worse" : undefined;
}

/** A region that is held to a threshold of its own has that in its name. */
function thresholdOf(data: ComparisonData, { benchmark }: JudgementData): number {
  const own = /, region .* \(threshold ([\d.]+)%\)$/.exec(benchmark);
  return own ? Number(own[1]) / 100 : data.threshold;
}

function meaningOf(data: ComparisonData, judgement: JudgementData): string {
  const threshold = `the threshold of ${Number((100 * thresholdOf(data, judgement)).toPrecision(4))}%`;
  return {
    failed: "A run of the new version failed, or ran out of time. That fails the gate.",
    missing: "Only the old version has it. That fails the gate.",
    slower: `The interval excludes 0, and the change for the worse is beyond ${threshold}. That fails the gate.`,
    faster: `The interval excludes 0, and the change for the better is beyond ${threshold}.`,
    inconclusive: `The interval is too wide to say whether the change is within ${threshold}. More runs, or a quieter machine, narrow it.`,
    unchanged: `The interval lies within ${threshold}.`,
  }[judgement.verdict];
}

function benchmarksCard(data: ComparisonData, isGlance: boolean): Child {
  const rows = data.judgements;
  const sizes = rows.flatMap(({ low, change, high }) =>
    [low, change, high].map((x) => Math.log1p(x ?? 0)),
  );
  const reach = clamp(Math.exp(peak(sizes)), 1.01 + 2 * data.threshold, 4);
  const hasMetrics = rows.some(({ metric }) => metric && metric !== rows.at(-1)?.metric);
  const show = (row: JudgementData) =>
    showLink(row.benchmark, { view: "comparison", judged: row.name });
  const columns: Column<JudgementData>[] = [
    { title: "benchmark", value: (row) => row.benchmark, show: isGlance ? show : undefined },
    { title: "metric", value: (row) => row.metric, only: hasMetrics ? undefined : "saved" },
    {
      title: "verdict",
      value: (row) => row.verdict,
      show: (row) => html("span", { class: toneOf(row) }, term(row.verdict, meaningOf(data, row))),
    },
    ...changeColumns(
      "Where the true change lies. The intervals of all rows hold together with 95% confidence.",
      toneOf,
    ),
    {
      title: "against the threshold",
      meaning:
        "The dot is the change, and the line its interval. The band is within the threshold.",
      value: (row) => row.change ?? NaN,
      show: (row) => whisker(row, reach, thresholdOf(data, row), toneOf(row)),
      only: "shown",
    },
    ...mixedAmountColumns<JudgementData>(
      { old: (row) => row.old ?? NaN, new: (row) => row.new ?? NaN },
      (row) => row.unit,
    ),
    { ...numberColumn("old runs", (row: JudgementData) => row.oldRuns ?? NaN), only: "saved" },
    { ...numberColumn("new runs", (row: JudgementData) => row.newRuns ?? NaN), only: "saved" },
  ];
  const choice = isGlance
    ? {}
    : { key: (row: JudgementData) => row.name, chooser: "judged", usual: rows[0] };
  return tableCard(
    { id: "judgements", title: "Benchmarks", columns, rows, ...choice },
    "The worst first. Old is the median, and new is that with the estimated change.",
  );
}

function details(data: ComparisonData): Child {
  const find = (wanted: string) => data.judgements.find(({ name }) => name === wanted);
  const chosen = getNamed("judged", "benchmark", find) ?? data.judgements[0];
  const { benchmark, metric, unit, reason, change, oldRuns, newRuns, regions } = chosen;
  const [old, now] = [chosen.old, chosen.new].map((value) => format.amount(value ?? NaN, unit));
  const range = interval(chosen) && ` (${interval(chosen)})`;
  const figures = `From ${old} to ${now}: ${percent(change)}${range}, in ${format.count(oldRuns ?? 0, "old run")} and ${format.count(newRuns ?? 0, "new one")}.`;
  const lacksRegions = regions.length === 0 && ["slower", "faster"].includes(chosen.verdict);
  return about(
    { benchmark, metric: metric && format.titled(metric, unit) },
    pair(
      card(
        `${benchmark}: ${chosen.verdict}`,
        metric && `${metric}; ${chosen.higherIsBetter ? "higher" : "lower"} is better`,
        {},
        reason && html("pre", { tabindex: 0 }, reason),
        chosen.old !== null && chosen.new !== null && html("p", {}, figures),
        html("p", {}, meaningOf(data, chosen)),
        lacksRegions &&
          html(
            "p",
            { class: "hint" },
            "No region is named. That takes runs with profiles, as `compare --sample` makes them, and a region with a tenth of the change.",
          ),
      ),
      regionsCard("culprits", regions, unit),
    ),
  );
}

export function comparisonPart(data: ComparisonData): Part {
  const facts = { versions: `${data.old} to ${data.new}`, threshold: format.share(data.threshold) };
  const draw = () =>
    about(
      facts,
      benchmarksCard(data, false),
      live(() => details(data)),
    );
  return {
    views: [{ id: "comparison", title: "Comparison", draw }],
    glance: () => about(facts, benchmarksCard(data, true)),
    keys: { judged: ANY },
    reset: { judged: undefined },
  };
}
