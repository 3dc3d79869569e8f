// Where the time goes in what the timeline shows: over time, by rank, and by region.
import { largestFirst, range } from "../base/arrays";
import type { Child } from "../base/dom";
import * as format from "../base/format";
import type { Changes } from "../base/state";
import type { Chart, Series } from "../data";
import { chartCard } from "../widgets/chart";
import { pair } from "../widgets/controls";
import { showLink } from "../widgets/reveal";
import {
  amountColumn,
  type Column,
  numberColumn,
  regionLabel,
  tableCard,
  withBar,
} from "../widgets/table";
import { sweep } from "./cells";
import { goToChanges, HIDDEN } from "./choices";
import type { Trace } from "./trace";
import { estimatedFrom, rowsOf, secondsIn, type View } from "./view";

const INTERVALS = 120;
const [LARGEST, LEADERS, MOST_SERIES] = [10, 4, 20];

type Entry = [region: number, seconds: number];

function ranked(seconds: Map<number, number>): Entry[] {
  return largestFirst([...seconds], ([, time]) => time);
}

/** Adds up the values of the regions that have no series of their own. */
function seriesOf(trace: Trace, named: number[], values: Map<number, number>[]): Series[] {
  const own = named.map((region): Series => ({
    name: trace.regions[region].name,
    y: values.map((value) => value.get(region) ?? 0),
  }));
  const rest = values.map((value) =>
    [...value].reduce((sum, [region, part]) => (named.includes(region) ? sum : sum + part), 0),
  );
  const others: Series = { name: trace.regions[trace.other].name, role: "rest", y: rest };
  const firstIdle = named.filter((region) => trace.regions[region].isWork).length;
  return rest.some((value) => value > 0) ? own.toSpliced(firstIdle, 0, others) : own;
}

/** The time axis counts from the window's start where its own digits would not tell times apart. */
function timeProfile(trace: Trace, view: View, named: number[]): Child {
  const [from, to] = view.window;
  const shares: Map<number, number>[] = [];
  const cells = rowsOf(view).map((row) => row.cells);
  sweep(cells, view.window, INTERVALS, trace.regions.length, (_, { regions, tracks }) => {
    shares.push(new Map(regions.map((region) => [region, (100 * tracks[region]) / view.tracks])));
  });
  const base = from > 10 * (to - from) ? from : 0;
  const length = trace.seconds(to - base);
  const [unit, size] = length >= 0.1 ? ["s", 1] : length >= 1e-3 ? ["ms", 1e-3] : ["µs", 1e-6];
  const middle = (i: number) => from - base + ((i + 0.5) * (to - from)) / INTERVALS;
  const chart: Chart = {
    kind: "area",
    stacked: true,
    title: "Time profile",
    subtitle: `What the ${trace.tracks.noun}s were doing, in the time that the timeline shows.`,
    x: { label: `Time${base ? ` since ${trace.instant(base)}` : ""} [${unit}]` },
    y: { label: `Share of the ${trace.tracks.noun}s`, percent: true, max: 100 },
    labels: shares.map(() => ""),
    values: range(INTERVALS).map((i) => trace.seconds(middle(i)) / size),
    series: seriesOf(trace, named, shares),
  };
  return chartCard(chart, { id: "time-profile", hiddenKey: HIDDEN, height: 300, noLegend: true });
}

function usage(trace: Trace, view: View, named: number[]): Child {
  const length = view.window[1] - view.window[0];
  const shares = view.lines.map(({ tracks, rows }) => {
    const percent = 100 / (tracks * trace.seconds(length));
    return new Map(
      [...secondsIn(trace, view, rows)].map(([region, seconds]) => [region, seconds * percent]),
    );
  });
  const who =
    view.lines.length < view.tracks ? "the ranks of each row" : `each ${trace.tracks.noun}`;
  const chart: Chart = {
    kind: "bar",
    stacked: true,
    title: "Usage",
    subtitle: `What ${who} did in those ${trace.duration(length)}.`,
    x: { label: "Rank" },
    y: { label: "Share of its time", percent: true, max: 100 },
    labels: view.lines.map(({ first, last }) => trace.tracks.label(first, last)),
    series: seriesOf(trace, named, shares),
  };
  return chartCard(chart, { id: "usage", hiddenKey: HIDDEN, height: 300, noLegend: true });
}

/** Goes to the longest call of a region. */
export function longestChanges(trace: Trace, region: number): Changes {
  const { longest } = trace.regions[region];
  if (!longest) return {};
  const { track, start, end } = longest;
  const changes = goToChanges(trace, { track, time: start, region }, trace.around([start, end]));
  return { ...changes, mark: undefined };
}

/** Threads share a rank's work, but a host's helper threads and streams are mostly idle. So beside
 * GPUs a share is of the time of a rank, as in the call tree. */
function shareColumn({ regions, tracks, data }: Trace, view: View): Column<Entry> {
  const shown = rowsOf(view).flatMap(({ data: { first, count } }) =>
    range(count).map((i) => first + i),
  );
  const [noun, count] = data.tracks.hasStreams
    ? ["rank", new Set(shown.map((track) => tracks.ranks[track])).size]
    : [tracks.noun, view.tracks];
  const whole = (count * (view.window[1] - view.window[0])) / data.ticksPerSecond;
  const share = ([, seconds]: Entry) => seconds / whole;
  return {
    ...numberColumn(`share of the ${noun}s' time`, share),
    show: (row) => withBar(format.share(share(row)), share(row), regions[row[0]].colour),
    meaning: `The exclusive time, over the window's length times the number of ${noun}s. Time outside of all regions is in no row.${data.tracks.hasStreams ? " Threads and streams run side by side, so the shares can add up to more than 100%." : ""}`,
  };
}

function regionsCard(trace: Trace, view: View): Child {
  const rows = ranked(secondsIn(trace, view, rowsOf(view)));
  const { regions, tracks } = trace;
  const [from, to] = view.window;
  const longest = ([region]: Entry) => {
    const call = regions[region].longest;
    return call ? trace.seconds(call.end - call.start) : NaN;
  };
  const toLongest = (text: string, [region]: Entry) =>
    region === trace.other
      ? text
      : showLink(text, { ...longestChanges(trace, region), focus: "timeline" });
  const columns: Column<Entry>[] = [
    {
      title: "region",
      value: ([region]) => regions[region].name,
      show: ([region]) => regionLabel(regions[region].name, "", regions[region].colour),
    },
    {
      ...amountColumn(`exclusive, summed over ${tracks.noun}s`, "s", ([, seconds]) => seconds),
      meaning: "The region's own time in the window, without that of the regions that it calls.",
    },
    shareColumn(trace, view),
    {
      ...numberColumn("calls in the whole trace", ([region]) => regions[region].calls),
      meaning: "Of a function that is known from samples, the times that it appears on the stack.",
    },
    amountColumn("longest call", "s", longest, toLongest),
  ];
  const grain = estimatedFrom(view);
  const subtitle = [
    `From ${trace.instant(from)} to ${trace.instant(to)}, on ${format.count(view.tracks, tracks.noun)}.`,
    grain > 0 &&
      ` The times are estimates, since this file mixes what happens within ${trace.duration(grain)}.`,
  ];
  const key = ([region]: Entry) => regions[region].name;
  return tableCard({ id: "flat", title: "Regions", columns, rows, key }, subtitle);
}

/** The regions that the legend and the charts name: the largest, and those of each line, such as
 * a GPU's kernels. */
export function namedRegions(trace: Trace, view: View): number[] {
  const all = ranked(secondsIn(trace, view, rowsOf(view)));
  const byLine = view.lines.map(({ rows }) => ranked(secondsIn(trace, view, rows)));
  const leaders = range(LEADERS).flatMap((i) => byLine.flatMap((own) => own.slice(i, i + 1)));
  return [...new Set([...all.slice(0, LARGEST), ...leaders].map(([region]) => region))]
    .filter((region) => region !== trace.other)
    .slice(0, MOST_SERIES)
    .sort(trace.workFirst);
}

export function profiles(trace: Trace, view: View): Child {
  const named = namedRegions(trace, view);
  return [
    regionsCard(trace, view),
    pair(timeProfile(trace, view, named), usage(trace, view, named)),
  ];
}
