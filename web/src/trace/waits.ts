// Who waited, where, and because of what; and the efficiencies and messages behind that.
import { commandLine } from "../base/ask";
import { colourOf } from "../base/colours";
import type { Child } from "../base/dom";
import type { Series } from "../data";
import { notice, pair } from "../widgets/controls";
import { regionLabel } from "../widgets/table";
import type { AnalysesData, ExhibitData, TraceData } from "./data";
import { analysed, exhibitChart, exhibitTable, findingBox, type Wording } from "./exhibits";
import { matrixCard } from "./matrix";
import type { Trace } from "./trace";

const WAITS: Wording = {
  id: "waits",
  title: "Waits",
  subtitle: "Who waited, where, and for whom.",
  link: ["longest wait", "The longest single wait of this row. The link shows it in the timeline."],
  columns: {
    state: { title: "kind" },
    region: { title: "waits in" },
    "caused by": { title: "waits for rank" },
    wait: {
      title: "waiting",
      meaning:
        "The sum of this rank's waits. A wait lasts from the start of the call until the partner arrives, so the call itself takes longer.",
    },
    count: { title: "waits" },
  },
};

const CAUSES: Wording = {
  id: "causes",
  title: "Causes",
  subtitle: "The code that makes others wait, because it takes longer on one rank or thread.",
  link: [
    "worst phase",
    "The length of the phase, from one exchange with the others to the next, in which it cost most. The link shows it in the timeline.",
  ],
  columns: {
    excess: {
      title: "takes longer by",
      meaning: "How much longer it takes on this rank than on those that then wait for it.",
    },
    cost: {
      title: "all others wait",
      meaning:
        "The waiting that it causes, directly or through a chain of waits, summed over all who wait.",
    },
    direct: false,
    indirect: {
      title: "through chains",
      meaning:
        "The part of that which is waiting for a rank that is late only because it had to wait for this one.",
    },
    share: { title: "share of all waiting" },
    "felt in": { title: "mostly felt in" },
  },
};

const WHAT_IF: Wording = {
  id: "what-if",
  title: "What mending would save",
  subtitle: "How much sooner the run ends in a replay with one region changed.",
  columns: {
    name: { title: "region", show: ([name]) => regionLabel(String(name)) },
    work: {
      title: "work of all together",
      meaning: "The region's time outside of MPI, with that of the regions that it calls.",
    },
    balanced: { title: "if balanced", meaning: "If it took the same time on all ranks." },
    "balanced share": { title: "if balanced, of the run" },
    faster: { title: "if twice as fast" },
    "faster share": { title: "if twice as fast, of the run" },
  },
};

const BY_RANK: Wording = {
  id: "waits-by-rank",
  title: "Waiting by rank",
  subtitle: "The sum of each rank's waits.",
};

const EFFICIENCY: Wording = { id: "efficiency", title: "Efficiency", subtitle: "POP's metrics." };

/** A series is named as in "late sender: MPI_Recv". The first of each region has its colour. */
function inRegionsColour({ name, role }: Series, i: number, all: Series[]): Partial<Series> {
  const regionOf = (text: string) => text.slice(text.indexOf(": ") + 2);
  const isFirst = all.findIndex((one) => regionOf(one.name) === regionOf(name)) === i;
  return isFirst && role !== "rest" ? { colour: colourOf(regionOf(name)) } : {};
}

function isOneRank({ tracks }: Trace): boolean {
  return tracks.ranks[0] === tracks.ranks[tracks.all.length - 1];
}

/** Without a column of threads where each rank has one. */
function table(trace: Trace, data: ExhibitData, wording: Wording): Child {
  const columns = { ...wording.columns };
  if (trace.tracks.noun === "rank") columns.thread = false;
  return exhibitTable(data, { ...wording, columns });
}

function draw(trace: Trace, analyses: AnalysesData): Child {
  const { finding, noWaits, causes, whatIf, waits, efficiency, matrix } = analyses;
  const replay = "This command replays the trace, to tell what mending a region would save:";
  return [
    finding && findingBox(finding),
    !waits &&
      notice(noWaits ? `Who waited cannot be told: ${noWaits}.` : "No rank waits for another."),
    causes && table(trace, causes, CAUSES),
    whatIf ? exhibitTable(whatIf, WHAT_IF) : causes && notice(replay, commandLine("trace what-if")),
    waits && table(trace, waits, WAITS),
    waits && !isOneRank(trace) && exhibitChart(waits, BY_RANK, inRegionsColour),
    pair(matrix && matrixCard(matrix), efficiency && exhibitTable(efficiency, EFFICIENCY)),
  ];
}

/** Nothing, if the view would have nothing to show. */
export function waitsTitle({ analyses }: TraceData): string | undefined {
  if (!analyses || analyses.waits) return "Waits";
  return analyses.matrix ? "Messages" : analyses.efficiency && "Efficiency";
}

export function waitsView(trace: Trace): Child {
  return analysed(trace, (analyses) => draw(trace, analyses));
}
