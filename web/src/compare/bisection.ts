// The commits that made a benchmark slower, and all that was measured to find them.
import { largestFirst } from "../base/arrays";
import { commitLink, commitUrl, shortCommit } from "../base/commits";
import { type Child, html } from "../base/dom";
import { about } from "../base/download";
import * as format from "../base/format";
import { anyValues } from "../base/links";
import { get, getNamed, live } from "../base/state";
import type { Chart, Guide } from "../data";
import type { Part } from "../part";
import { chartCard } from "../widgets/chart";
import { card, menu, notice, type Option, pair, toolbar } from "../widgets/controls";
import { amountColumn, type Column, numberColumn, tableCard } from "../widgets/table";
import { term } from "../widgets/term";
import {
  type Change,
  changeColumns,
  interval,
  percent,
  type RegionData,
  regionsCard,
} from "./changes";

// As in docs/bisect.md, with "" for a text that is null there.
interface SlowdownData extends Change {
  commit: string;
  subject: string;
  kind: string;
  range: string;
  merge: string;
  suspects: number | null;
  old: number | null;
  new: number | null;
  regions: RegionData[];
}

interface MeasurementData extends Change {
  commit: string;
  subject: string;
  against: string;
  place: number | null;
  pairs: number | null;
}

interface SearchData extends Change {
  benchmark: string;
  verdict: string;
  metric: string;
  unit: string;
  commits: number | null;
  runs: number | null;
  finished: boolean;
  findings: SlowdownData[];
  measurements: MeasurementData[];
}

export interface BisectionData {
  good: string;
  bad: string;
  commitUrl: string | null;
  benchmarks: SearchData[];
}

const INTERVAL = "Where the true change lies, with 99% confidence.";
const KINDS = new Map([
  ["step", "The whole change comes at one commit, or among a few that cannot be measured apart."],
  [
    "gradual",
    "The change is spread over the commits, and no step among them reaches the threshold.",
  ],
  [
    "unfinished",
    "The search was stopped. The same command goes on with the builds and runs that it has.",
  ],
]);

const endsOf = ({ range }: SlowdownData): string[] => [...range.split(".."), ""].slice(0, 2);

/** Each commit on the line against the good one: directly, or else through the commit that it was
 * measured against, and then without an interval. */
function levelsOf(good: string, { measurements }: SearchData): MeasurementData[] {
  const start = { commit: good, subject: "", against: good, place: 0, pairs: 0 };
  const levels = new Map<string, MeasurementData>([
    [good, { ...start, change: 0, low: null, high: null }],
  ]);
  for (const one of measurements) {
    const base = levels.get(one.against)?.change ?? null;
    if (base === null || one.change === null || one.place === null) continue;
    if (one.against === good) levels.set(one.commit, one);
    else if (!levels.has(one.commit)) {
      levels.set(one.commit, {
        ...one,
        change: (1 + base) * (1 + one.change) - 1,
        low: null,
        high: null,
      });
    }
  }
  return largestFirst([...levels.values()], ({ place }) => -(place ?? 0));
}

function searchChart(data: BisectionData, search: SearchData): Child {
  const levels = levelsOf(data.good, search);
  const percents = (key: keyof Change) => levels.map((one) => 100 * (one[key] ?? NaN));
  const guides = search.findings.flatMap((slowdown): Guide[] => {
    const [before, after] = endsOf(slowdown);
    const place = levels.find(({ commit }) => commit === (slowdown.merge || after))?.place;
    const label = slowdown.commit
      ? shortCommit(after)
      : `${shortCommit(before)}..${shortCommit(after)}`;
    const link = commitUrl(data.commitUrl, slowdown.commit);
    return place ? [{ upright: true, at: place - 0.5, label, link, tone: "bad" }] : [];
  });
  const chart: Chart = {
    kind: "scatter",
    title: "Along the commits",
    subtitle: `From the good commit to the bad one it is ${search.verdict}: ${percent(search.change)}${interval(search) && ` (${interval(search)})`}. The search took ${format.count(search.runs ?? 0, "run")} at ${format.count(search.commits ?? 0, "commit")}.`,
    x: { label: "Commits after the good one" },
    y: { label: `Change of ${search.metric}`, percent: true },
    labels: levels.map(({ place }) => String(place)),
    values: levels.map(({ place }) => place ?? NaN),
    series: [
      {
        name: "against the good commit",
        role: "whole",
        y: percents("change"),
        low: percents("low"),
        high: percents("high"),
      },
    ],
    guides,
  };
  const describe = (i: number) => `${shortCommit(levels[i].commit)} ${levels[i].subject}`.trim();
  return levels.length > 1 && chartCard(chart, { id: "search", height: 280, describe });
}

function suspectsOf(url: string | null, slowdown: SlowdownData): Child {
  const [before, after] = endsOf(slowdown);
  return [!slowdown.commit && [commitLink(url, before), ".."], commitLink(url, after)];
}

function largest({ findings }: SearchData): SlowdownData {
  return largestFirst(findings, ({ change }) => Math.abs(Math.log1p(change ?? 0)))[0];
}

function slowdownsCard(url: string | null, search: SearchData): Child {
  const columns: Column<SlowdownData>[] = [
    {
      title: "commit",
      value: (one) => one.commit || one.range,
      show: (one) => suspectsOf(url, one),
    },
    {
      title: "subject",
      value: (one) => one.subject || format.count(one.suspects ?? NaN, "suspect"),
    },
    ...changeColumns<SlowdownData>(INTERVAL, () => "worse"),
    amountColumn("old", search.unit, (one) => one.old ?? NaN),
    amountColumn("new", search.unit, (one) => one.new ?? NaN),
    { title: "kind", value: (one) => one.kind, show: (one) => term(one.kind, KINDS.get(one.kind)) },
  ];
  const choice = {
    key: (one: SlowdownData) => one.range,
    chooser: "slowdown",
    usual: largest(search),
  };
  const table = { id: "slowdowns", title: "Slowdowns", columns, rows: search.findings, ...choice };
  return tableCard(table, "The oldest first, each against the commit before it.");
}

/** Why to run a command next, and that command. Only hashes go into it. */
function nextStep(slowdown: SlowdownData): [string, string] | undefined {
  const [before, after] = endsOf(slowdown).map((hash) => /^[0-9a-f]{12}/.exec(hash)?.[0]);
  if (!before || !after) return undefined;
  if (slowdown.commit) return ["See what it changed:", `git show ${after}`];
  return ["See what these commits changed:", `git log --stat ${before}..${after}`];
}

function details(url: string | null, search: SearchData): Child {
  const chosen = search.findings.find(({ range }) => range === get("slowdown")) ?? largest(search);
  const [why, command] = nextStep(chosen) ?? [];
  const title = chosen.subject || `One of ${format.count(chosen.suspects ?? NaN, "commit")}`;
  return about(
    { commits: endsOf(chosen).map(shortCommit).join("..") },
    pair(
      card(
        chosen.kind === "gradual"
          ? `Over ${format.count(chosen.suspects ?? NaN, "commit")}`
          : title,
        [suspectsOf(url, chosen), chosen.merge && [", merged in ", commitLink(url, chosen.merge)]],
        {},
        command && [html("p", {}, why), html("pre", { tabindex: 0 }, command)],
        chosen.regions.length === 0 &&
          html(
            "p",
            { class: "hint" },
            "No region is named. That takes a search with --sample or --probe, and a region with a tenth of the change.",
          ),
      ),
      regionsCard("blamed", chosen.regions, search.unit),
    ),
  );
}

function measurementsCard(url: string | null, { measurements }: SearchData): Child {
  const columns: Column<MeasurementData>[] = [
    { title: "commit", value: (one) => one.commit, show: (one) => commitLink(url, one.commit) },
    {
      ...numberColumn("place", (one: MeasurementData) => one.place ?? NaN),
      meaning: "How many commits after the good one it comes. One on a merged branch has no place.",
    },
    {
      title: "against",
      value: (one) => one.against,
      show: (one) =>
        one.against ? commitLink(url, one.against) : html("small", {}, "passed over"),
    },
    {
      ...numberColumn("pairs", (one: MeasurementData) => one.pairs ?? NaN),
      meaning:
        "A pair is one run of each of the two commits, in a random order, so that a drift of the machine cancels.",
    },
    ...changeColumns<MeasurementData>(INTERVAL, () => undefined),
    { title: "subject", value: (one) => one.subject },
  ];
  const table = { id: "measurements", title: "Measurements", columns, rows: measurements };
  return measurements.length > 0 && tableCard(table);
}

export function bisectionPart(data: BisectionData): Part {
  const { benchmarks, commitUrl: url } = data;
  const factsOf = ({ benchmark, metric, unit }: SearchData) => ({
    benchmark,
    metric: format.titled(metric, unit),
  });
  const draw = () => {
    const find = (name: string) => benchmarks.find(({ benchmark }) => benchmark === name);
    const search = getNamed("bisected", "benchmark", find) ?? benchmarks[0];
    const options = benchmarks.map(({ benchmark }): Option => [benchmark, benchmark]);
    return about(
      factsOf(search),
      benchmarks.length > 1 &&
        toolbar(menu("Benchmark", "bisected", options, search.benchmark, { slowdown: undefined })),
      !search.finished && notice("The search has not finished. The same command goes on with it."),
      searchChart(data, search),
      search.findings.length > 0 && [slowdownsCard(url, search), live(() => details(url, search))],
      measurementsCard(url, search),
    );
  };
  const hasContent = benchmarks.some((one) => one.findings.length + one.measurements.length > 0);
  return {
    views: [{ id: "bisection", title: "Bisection", draw }],
    glance: () =>
      hasContent &&
      benchmarks.length === 1 &&
      about(factsOf(benchmarks[0]), searchChart(data, benchmarks[0])),
    keys: anyValues("bisected", "slowdown"),
    reset: { slowdown: undefined },
  };
}
