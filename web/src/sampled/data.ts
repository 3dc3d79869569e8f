// What src/report/sampled and src/ops/hotspots/page.c write. Times are wall seconds, as means over
// the ranks.
import type { ArrayRef } from "../data";

/** The file is null where it is that of the line before. A line that is only context has no time. */
export type LineData = [file: string | null, line: number, own: number | null, text: string | null];

export interface FunctionData {
  name: string;
  module: string | null;
  activity: string;
  own: number;
  total: number;
  instructions: string | null; // what those of its hot loops are
  lacksLines: boolean; // it has samples, and no debugging information
  lines: LineData[];
  byRank?: ArrayRef; // its own time
}

/** The callee's time below the caller. Both are indices among the functions. */
export type CallData = [caller: number, callee: number, own: number, total: number];

export interface ProfileData {
  time: number;
  samples: number;
  threads: number; // in a rank
  balance: string | null;
  ranks?: ArrayRef; // their numbers, if there are several
  activities: { name: string; time: number; byRank?: ArrayRef }[];
  functions: FunctionData[]; // by their own time
  calls: CallData[];
}

/** They are listed with the latest first. */
export interface SampledRunData {
  name: string;
  label: string; // its settings that differ from another's
  date: string;
  hasRanks: boolean;
  held?: ProfileData;
}
