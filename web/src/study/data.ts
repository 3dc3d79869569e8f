// What src/report/study writes into the page, and into its answers.
import type { ArrayRef, Chart, TableData } from "../data";

export interface ViewData {
  kind: "inclusive" | "exclusive" | "value";
  values: ArrayRef; // the rows of all runs, one run after another
  least?: ArrayRef; // over the ranks
  greatest?: ArrayRef;
  threadMean?: ArrayRef; // the largest of any rank
  threadMax?: ArrayRef;
}

export interface MetricName {
  name: string;
  unit: string;
}

export interface MetricData extends MetricName {
  basis: string | null; // "mean over the ranks"
  better: "lower" | "higher" | "unknown";
  absentIsZero: boolean; // a run that lacks a region spent nothing there
  wholes?: ArrayRef; // of each run, if the regions add up
  views: ViewData[];
}

export interface KeyData {
  name: string;
  setting: boolean;
  numeric: boolean;
  lacking: boolean; // the last value stands for the runs that have none
  values: string[];
  codes: ArrayRef; // each run's index among the values
}

export interface FindingData {
  topic: string;
  text: string;
  view: "tree" | "scaling" | "models";
  runs: ArrayRef;
  baseline?: ArrayRef;
  region?: number;
  kind: string | null;
  row: string | null; // among the regions that scale worst
  series: string | null; // the label of a forecast's
  target: [parameter: string, value: number][];
  strong: string | null; // the text, once the reader has chosen the kind of study
  weak: string | null;
}

export interface ReadingData {
  kind: string;
  verdict: string;
  focus: string;
  efficiency?: Chart<ArrayRef>;
  speedup?: Chart<ArrayRef>;
  loss?: Chart<ArrayRef>;
  points: TableData;
  regions: TableData;
}

export interface SeriesData {
  runs: ArrayRef;
  baseline: ArrayRef; // its runs, which may be of another series
  readings: ReadingData[]; // strong and weak, if the kind of study is not known
}

export interface ScalingData {
  axis: string;
  failure: string | null;
  series: SeriesData[];
}

/** A region that was measured at too few points has only its node. */
export interface KernelData {
  node: number;
  formula?: string;
  growth?: string;
  rss?: number | null;
  r2?: number | null;
}

export interface ParameterData {
  name: string;
  largest: number; // that was measured
  reach: number | null;
  targets: ArrayRef; // its value at each
}

/** The models of one series. */
export interface ResultData {
  label: string;
  notes: string[];
  kind: string;
  asked: number; // the first targets; the others lie on lines through these, along each parameter
  unfitted: number; // regions for which there was no room
  parameters: ParameterData[];
  kernels: KernelData[];
  forecasts: ArrayRef; // for each kernel and target: value, low, high, measured mean, its margin
  totals: ArrayRef; // for each target: what shares are of
  byGrowth: ArrayRef; // nodes, the fastest growing first
}

export interface ModelsData {
  series: { label: string; runs: ArrayRef }[]; // all that can have models
  results: ResultData[]; // of some of them
  failure: string | null;
}

export interface StudyData {
  asked: { groups: string[]; ignored: string[]; metrics: boolean; targets: boolean }; // by options
  folder: string | null; // above the runs' files
  runs: string[]; // their files
  keys: KeyData[];
  grouping: string[];
  xKeys: string[];
  shared: TableData;
  names: string[];
  parents: ArrayRef;
  rows: ArrayRef[]; // each run's nodes
  metrics: (MetricData | MetricName)[]; // the page holds the values of the first, at least

  // The results of all runs, in the usual grouping and the first metric.
  findings: FindingData[];
  scaling?: ScalingData;
  models: ModelsData;
}
