// How the GPUs spend their time, and what keeps them from computing.
import { GREY, PALETTE } from "../base/colours";
import type { Child } from "../base/dom";
import type { CellData, Series } from "../data";
import { notice, pair } from "../widgets/controls";
import { regionLabel } from "../widgets/table";
import type { GpuData } from "./data";
import { analysed, exhibitChart, exhibitTable, findingBox, type Wording } from "./exhibits";
import type { Trace } from "./trace";

/** Each instant counts for the first that applies. */
const PARTS: Record<string, [colour: string, meaning: string]> = {
  compute: [PALETTE[2], "It runs a kernel that is no communication."],
  "exposed communication": [
    PALETTE[0],
    "It runs a kernel of NCCL or the like, and no other kernel hides that. Such a kernel also waits for the other ranks.",
  ],
  "exposed copy": [PALETTE[4], "It copies or sets memory, and no kernel hides that."],
  "host wait": [PALETTE[5], "It is idle, because the host has not launched the next kernel yet."],
  "kernel wait": [PALETTE[7], "It is idle for less than 30 µs, while a launched kernel starts."],
  "other wait": [
    PALETTE[1],
    "It is idle for 30 µs or more, though the next kernel has been launched. That waits for an event, another stream or another process.",
  ],
  idle: [GREY, "It is idle, and the trace does not have the launch of the next kernel."],
};

const BREAKDOWN: Pick<Wording, "link" | "columns"> = {
  link: [
    "longest gap",
    "The longest time in which it runs nothing. The link shows it in the timeline.",
  ],
  columns: {
    time: { meaning: "From the start of its first kernel or copy to the end of its last." },
    ...Object.fromEntries(Object.entries(PARTS).map(([name, [, meaning]]) => [name, { meaning }])),
  },
};

const LONGEST_CALL: Wording["link"] = [
  "longest call",
  "The region's longest call in the whole trace. The link shows it in the timeline.",
];
const NAME = { show: ([name]: CellData[]) => regionLabel(String(name)) };
const SHARE = "share of the GPUs' time";

const GPUS: Wording = {
  id: "gpus",
  title: "Time of each GPU",
  subtitle: "The shares of each add up to 100%.",
  ...BREAKDOWN,
};

const STREAMS: Wording = {
  id: "streams",
  title: "Time of each stream",
  subtitle: "A stream is idle whenever it runs nothing itself.",
  ...BREAKDOWN,
};

const CHART: Wording = {
  id: "gpu-time",
  title: "What the GPUs do",
  subtitle: "What runs on several streams at once counts once.",
};

const KERNELS: Wording = {
  id: "kernels",
  title: "Kernels and copies",
  subtitle: "For how long each runs, hidden by others or not.",
  link: LONGEST_CALL,
  columns: {
    name: NAME,
    time: { title: "time, summed over GPUs" },
    share: { title: SHARE },
  },
};

const HOST: Wording = {
  id: "host",
  title: "What keeps the host",
  subtitle: "Where the launching thread is while a GPU waits for it.",
  link: LONGEST_CALL,
  columns: {
    name: { ...NAME, title: "region" },
    inclusive: {
      title: "GPUs wait, inclusive",
      meaning: "The GPUs' host wait that falls into this region, or into what it calls.",
    },
    exclusive: {
      title: "GPUs wait, exclusive",
      meaning: "The GPUs' host wait that falls into this region itself.",
    },
    share: { title: SHARE, meaning: "Of the exclusive wait." },
  },
};

const EFFICIENCY: Wording = {
  id: "gpu-efficiency",
  title: "Efficiency of the GPUs",
  subtitle: "POP's metrics, in which only computing is useful.",
};

function draw({ finding, gpus, streams, kernels, host, efficiency }: GpuData): Child {
  const restyle = (series: Series) => {
    const name = Object.keys(PARTS).find((part) => part.endsWith(series.name));
    return name ? { name, colour: PARTS[name][0] } : {};
  };
  return [
    findingBox(finding),
    pair(exhibitChart(gpus, CHART, restyle), efficiency && exhibitTable(efficiency, EFFICIENCY)),
    exhibitTable(gpus, GPUS),
    host && exhibitTable(host, HOST),
    exhibitTable(kernels, KERNELS),
    streams.rows > 1 && exhibitTable(streams, STREAMS),
  ];
}

export function gpuView(trace: Trace): Child {
  return analysed(trace, ({ gpu }) => (gpu ? draw(gpu) : notice("No kernel runs in this time.")));
}
