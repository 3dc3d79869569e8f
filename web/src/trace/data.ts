// What src/report/trace writes. Times are ticks since the first event, unless they say otherwise.
import type { ArrayRef, Chart, Finding, TableData } from "../data";

export interface CallsData {
  packed: ArrayRef;
  shortest: number; // calls that are shorter are left out
  haveMessages: boolean;
}

/** One track, or a band of neighbours. */
export interface RowData {
  first: number;
  count: number;
  sums: ArrayRef; // pairs of a region and its seconds
  grain: number; // the width of a cell
  cells: ArrayRef;
  calls?: CallsData;
}

export interface SceneData {
  from: number;
  to: number;
  rows: RowData[];
  seconds: ArrayRef; // of each region, summed over the rows
  messages: ArrayRef;
}

export type RegionData = [
  name: string,
  kind: string,
  calls: number,
  longestTrack: number,
  longestStart: number,
  longestLength: number,
];

export interface MatrixData {
  labels: string[];
  unit: string;
  values: ArrayRef; // sender by sender
}

/** What an analysis found. */
export interface ExhibitData {
  table: TableData;
  links: (string | null)[]; // for each row, into the timeline
  rows: number; // of which the table has the first
  analysed: string; // the ranks and the time that it is of
  footnote: string | null;
  chart?: Chart<ArrayRef>;
}

export interface GpuData {
  finding: Finding;
  gpus: ExhibitData;
  streams: ExhibitData;
  kernels: ExhibitData;
  host?: ExhibitData;
  efficiency?: ExhibitData;
}

export interface AnalysesData {
  finding?: Finding;
  matrix?: MatrixData;
  waits?: ExhibitData;
  causes?: ExhibitData;
  whatIf?: ExhibitData;
  noWaits?: string; // why
  efficiency?: ExhibitData;
  gpu?: GpuData;
}

export interface TraceData {
  ticksPerSecond: number;
  hasMessages: boolean;
  core: [from: number, to: number]; // from the end of MPI_Init to the start of MPI_Finalize
  tracks: { labels: string[]; ranks: ArrayRef; threads: ArrayRef; hasStreams: boolean };
  regions: RegionData[]; // the longest first; one more stands for all that are not listed
  scene: SceneData; // of the whole trace
  analyses?: AnalysesData;
  whyUnanalysed?: string; // if they wait to be asked for
}
