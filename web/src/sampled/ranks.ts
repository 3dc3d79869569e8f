// What each rank of a sampled run did, and the functions in which the ranks differ most.
import { largestFirst, peak, range, sum } from "../base/arrays";
import { colourOf } from "../base/colours";
import type { Child } from "../base/dom";
import { meaningOf } from "../base/terms";
import { type Chart, type Numbers, numbers, type Series } from "../data";
import { chartCard } from "../widgets/chart";
import { notice, pair } from "../widgets/controls";
import { showLink } from "../widgets/reveal";
import { amountColumn, type Column, numberColumn, tableCard, withBar } from "../widgets/table";
import type { ProfileData } from "./data";

const MAX_BARS = 128;
const WORK = ["computing", "I/O", "not running"]; // as in src/analysis/hotspots/balance.c

export function rankChart(title: string, ranks: Numbers, series: Series[]): Chart {
  const hasBars = ranks.length <= MAX_BARS;
  return {
    kind: hasBars ? "bar" : "area",
    stacked: true,
    title,
    x: { label: "Rank" },
    y: { label: "Time [s]" },
    labels: Array.from(ranks, (rank) => (hasBars ? String(rank) : "")),
    values: hasBars ? undefined : ranks,
    series,
  };
}

function ranksCard(profile: ProfileData, ranks: Numbers, series: Series[]): Child {
  const work = (at: number) =>
    sum(series.filter(({ name }) => WORK.includes(name)).map(({ y }) => y[at]));
  const columns: Column<number>[] = [
    numberColumn("rank", (at) => ranks[at], String),
    ...(profile.threads > 1
      ? []
      : [
          {
            ...amountColumn("at work", "s", work),
            meaning: "Computing, I/O and the time not running, together.",
          },
        ]),
    ...series.map(({ name, y }) => ({
      ...amountColumn(name, "s", (at: number) => y[at]),
      meaning: meaningOf(name),
    })),
  ];
  const key = (at: number) => String(ranks[at]);
  return tableCard(
    { id: "by-rank", title: "Ranks", columns, rows: range(ranks.length), key },
    profile.balance,
  );
}

function unevenCard({ functions }: ProfileData, ranks: Numbers): Child {
  const all = functions.flatMap(({ name, own, byRank }) => {
    const times = byRank ? [...numbers(byRank)] : [];
    const most = peak(times);
    return most > own ? { name, mean: own, most, rank: ranks[times.indexOf(most)] } : [];
  });
  type Row = (typeof all)[number];
  const gap = (row: Row) => row.most - row.mean;
  const rows = largestFirst(all, gap);
  const bar = (text: string, row: Row) =>
    withBar(text, gap(row) / gap(rows[0]), colourOf(row.name));
  const columns: Column<Row>[] = [
    {
      title: "function",
      value: ({ name }) => name,
      show: ({ name }) =>
        showLink(name, { view: "functions", function: name, "lines.row": undefined }),
    },
    {
      ...amountColumn("max − mean", "s", gap, bar),
      meaning:
        "How much longer than the mean rank the slowest one is in it. In an MPI call, that is often waiting for the work of others.",
    },
    amountColumn("mean", "s", (row) => row.mean),
    amountColumn("max", "s", (row) => row.most),
    numberColumn("on rank", (row) => row.rank, String),
  ];
  const subtitle = "By their own time. The time for which one was not running is a row by itself.";
  return (
    rows.length > 0 &&
    tableCard({ id: "uneven", title: "Uneven functions", columns, rows }, subtitle)
  );
}

export function ranksView(profile: ProfileData): Child {
  if (!profile.ranks) return notice("This run has only one rank.");
  const ranks = numbers(profile.ranks);
  const series = profile.activities.flatMap(({ name, byRank }) =>
    byRank ? { name, y: numbers(byRank) } : [],
  );
  return [
    pair(
      chartCard(rankChart("Activities by rank", ranks, series), {
        id: "rank-activities",
        height: 280,
      }),
      ranksCard(profile, ranks, series),
    ),
    unevenCard(profile, ranks),
  ];
}
