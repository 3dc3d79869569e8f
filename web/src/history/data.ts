// What src/report/history writes.
import type { ArrayRef, Finding } from "../data";

export interface TrackData {
  region: number | null; // a node of the history's tree; null for the whole run
  commits: ArrayRef;
  values: ArrayRef;
}

export interface StepData {
  track: number;
  commit: number;
  previous: number;
  isRange: boolean; // commits between those two were not measured
  before: number;
  after: number;
  change: number | null;
  verdict: "better" | "worse" | null;
  confirmed: boolean;
}

/** One metric of a benchmark, on one machine and in one configuration. */
export interface PanelData {
  name: string; // in links
  id: string; // a digest, by which a link may name it too
  benchmark: string;
  machine: string;
  configuration: string;
  metric: string;
  unit: string;
  higherIsBetter: boolean;
  tracks: TrackData[];
  steps: StepData[];
}

export interface HistoryData {
  commits: string[];
  dates: ArrayRef;
  commitUrl: string | null;
  names: string[];
  parents: ArrayRef;
  panels: PanelData[];
  findings: { machine: string; configuration: string; findings: Finding[] }[]; // "" for any
}
