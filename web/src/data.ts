// What src/report writes into the page. A missing number is NaN in an array, and null elsewhere.
import type { AssessmentData } from "./assessment";
import type { StudyData } from "./study/data";
import type { BisectionData } from "./compare/bisection";
import type { ComparisonData } from "./compare/comparison";
import type { HistoryData } from "./history/data";
import type { TraceData } from "./trace/data";
import type { SampledRunData } from "./sampled/data";

/** Where an array is in the data of the page, or of an answer. */
export interface ArrayRef {
  "@": [offset: number, count: number, bytesPerNumber: number, arrays: ArrayBuffer];
}
export type Numbers = ArrayLike<number> & Iterable<number>;

/** A region is its name, which gives it its colour, and its label. */
export type CellData = string | number | null | [string, string];

export interface TableData {
  columns: { title: string; unit?: string; type: "number" | "share" | "text" | "term" }[];
  rows: CellData[][];
}

export interface Axis {
  label: string;
  log?: number; // the base
  percent?: boolean; // the values are percentages
  zoomed?: boolean; // need not reach 0
  min?: number | null;
  max?: number | null;
}

export type Tone = "good" | "fair" | "bad";

/** As in src/data/result/chart.h. `like` is the index of the series whose colour is shared. */
export interface Series<Values = Numbers> {
  name: string;
  detail?: string;
  role?: "plain" | "whole" | "rest" | "ideal" | "marks";
  banded?: boolean;
  labelled?: boolean;
  tone?: Tone;
  colour?: string; // for a series that is no region
  like?: number;
  y: Values;
  low?: Values;
  high?: Values;
}

export interface Guide {
  upright: boolean;
  at: number;
  label: string;
  like?: number;
  link?: string;
  tone?: Tone;
}

export interface Chart<Values = Numbers> {
  kind: "area" | "bar" | "line" | "scatter";
  stacked?: boolean;
  title: string;
  subtitle?: string;
  x: Axis;
  y: Axis;
  labels: string[]; // an empty one gets no tick
  values?: Values; // of x, ascending; without them the labels are evenly spaced
  series: Series<Values>[];
  guides?: Guide[];
}

export interface Finding {
  topic: string;
  link: string; // the state that shows more
  text: string;
}

export interface Origin {
  words: string | null; // the inputs and options that give this page, for a shell
  isServed: boolean;
}

export interface PageData {
  origin: Origin;
  assessment?: AssessmentData;
  trace?: TraceData;
  study?: StudyData;
  history?: HistoryData;
  sampled?: SampledRunData[];
  comparison?: ComparisonData;
  bisection?: BisectionData;
}

export const origin: Origin = { words: null, isServed: false };

/** Reads what tr_page_pack wrote. */
export async function unpack<Data>(packed: Blob): Promise<Data> {
  const stream = packed.stream().pipeThrough(new DecompressionStream("deflate"));
  const all = new Uint8Array(await new Response(stream).arrayBuffer());
  const end = all.indexOf(0);
  const arrays = all.slice(end + 1).buffer;
  const bind = (key: string, value: unknown) =>
    key === "@" ? [...(value as number[]), arrays] : value;
  return JSON.parse(new TextDecoder().decode(all.subarray(0, end)), bind) as Data;
}

export async function load(base64: string): Promise<PageData> {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const data = await unpack<PageData>(new Blob([packed]));
  Object.assign(origin, data.origin);
  return data;
}

export function numbers(array: ArrayRef): Float32Array | Float64Array {
  const [offset, count, width, arrays] = array["@"];
  return new (width === 8 ? Float64Array : Float32Array)(arrays, offset, count);
}

export function indices({ "@": [offset, count, , arrays] }: ArrayRef): Uint32Array {
  return new Uint32Array(arrays, offset, count);
}

export function bytes({ "@": [offset, count, , arrays] }: ArrayRef): Uint8Array {
  return new Uint8Array(arrays, offset, count);
}

export function readChart(chart: Chart<ArrayRef>): Chart {
  return {
    ...chart,
    values: chart.values && numbers(chart.values),
    series: chart.series.map((series) => ({
      ...series,
      y: numbers(series.y),
      low: series.low && numbers(series.low),
      high: series.high && numbers(series.high),
    })),
  };
}
