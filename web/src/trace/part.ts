// The timeline, the profiles of the time that it shows, and the tables of the whole trace.
import { largestFirst, range } from "../base/arrays";
import { assignColours } from "../base/colours";
import type { Child } from "../base/dom";
import * as format from "../base/format";
import { live } from "../base/state";
import type { CellData, Chart, Series, TraceData } from "../data";
import type { Part } from "../part";
import { chartCard } from "../widgets/chart";
import { notice, pair } from "../widgets/controls";
import { dataCard } from "../widgets/table";
import { matrixCard } from "./matrix";
import { timelineCard } from "./timeline";
import { HIDDEN, Trace } from "./trace";

const INTERVALS = 120;

/** `all` has each region's value for one x after another. */
function seriesOf({ data }: Trace, all: Float64Array): Series[] {
  const { length } = data.regions;
  return data.regions.map(({ name, isRest }, region) => ({
    name,
    role: isRest ? "rest" : "plain",
    y: range(all.length / length).map((x) => all[x * length + region]),
  }));
}

function profiles(trace: Trace): Child {
  const { regions, rows } = trace.data;
  const window = trace.window();
  const [from, to] = window;
  const tracks = rows.reduce((count, row) => count + row.tracks, 0);
  const overTime = new Float64Array(INTERVALS * regions.length);
  const byRow = new Float64Array(rows.length * regions.length);
  trace.rows.forEach((row, i) => {
    row.addTo(overTime, window, regions.length, (100 * rows[i].tracks) / tracks);
    row.addTo(
      byRow.subarray(i * regions.length, (i + 1) * regions.length),
      window,
      regions.length,
      to - from,
    );
  });
  const middles = range(INTERVALS).map((i) => from + ((i + 0.5) * (to - from)) / INTERVALS);
  const time: Chart = {
    kind: "area",
    stacked: true,
    title: "Time profile",
    subtitle: "What all ranks were doing, in the time that the timeline shows.",
    x: { label: "Time [s]" },
    y: { label: "Share of the ranks", percent: true, max: 100 },
    labels: middles.map(() => ""),
    values: middles,
    series: seriesOf(trace, overTime),
  };
  const usage: Chart = {
    kind: "bar",
    stacked: true,
    title: "Usage",
    subtitle: `What each rank did in those ${format.amount(to - from, "s")}${tracks > rows.length ? ", as the mean of its row" : ""}.`,
    x: { label: "Rank" },
    y: { label: "Exclusive time [s]" },
    labels: rows.map(({ label }) => label),
    series: seriesOf(trace, byRow),
  };
  const shared = { hiddenKey: HIDDEN, height: 300, noLegend: true };
  return pair(
    chartCard(time, { id: "time-profile", ...shared }),
    chartCard(usage, { id: "usage", ...shared }),
  );
}

function causes({ matrix, waits, noWaits, efficiency, analysed }: TraceData): Child {
  return [
    noWaits && notice(noWaits),
    waits &&
      dataCard(
        "waits",
        "Wait states",
        waits,
        `Who waited, where, and because of whom: ${analysed}.`,
      ),
    pair(
      matrix && matrixCard(matrix),
      efficiency && dataCard("efficiency", "Efficiency", efficiency, `POP's metrics: ${analysed}.`),
    ),
  ];
}

export function tracePart(data: TraceData): Part {
  assignColours(
    largestFirst(
      data.regions.filter(({ isRest }) => !isRest),
      ({ seconds }) => seconds,
    ).map(({ name }) => name),
  );
  const trace = new Trace(data);
  const timeline = () => live(() => timelineCard(trace));
  const named = data.flat.rows.map(([name, ...rest]): CellData[] => [
    [String(name), String(name)],
    ...rest,
  ]);
  const flat = () =>
    dataCard(
      "flat",
      "Regions",
      { ...data.flat, rows: named },
      "Summed over the ranks, whatever the zoom.",
    );
  return {
    views: [
      {
        id: "timeline",
        title: "Timeline",
        draw: () => [timeline(), live(() => profiles(trace)), flat()],
      },
      { id: "waits", title: "Messages and waits", draw: () => causes(data) },
    ],
    glance: timeline,
    reset: { start: undefined, end: undefined, [HIDDEN]: undefined },
  };
}
