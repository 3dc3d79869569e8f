// What the timeline says of a call and of its messages.
import * as format from "../base/format";
import type { TipLine } from "../widgets/tip";
import type { Call } from "./calls";
import type { End } from "./messages";
import type { Trace } from "./trace";

export function callFacts(trace: Trace, call: Call): TipLine[] {
  const length = call.end - call.start;
  const own = { label: "exclusive", value: trace.duration(call.exclusive) };
  return [
    { label: "rank", value: trace.tracks.label(call.track) },
    { label: "start", value: trace.instant(call.start) },
    { label: "duration", value: trace.duration(length) },
    ...(call.exclusive < length ? [own] : []),
  ];
}

export function messageFact({ kind, peer, tag, bytes, ranks }: End): TipLine {
  const size = format.count(bytes, "byte");
  if (kind === "collective") {
    const root = peer === undefined ? "" : `, root ${peer}`;
    return { label: "collective", value: `${size}, ${format.count(ranks, "rank")}${root}` };
  }
  const whom = peer !== undefined ? `rank ${peer}` : ranks > 1 && format.count(ranks, "rank");
  const way = whom ? ` ${kind === "send" ? "to" : "from"} ${whom}` : "";
  const value = `${size}${way}${tag === undefined ? "" : `, tag ${tag}`}`;
  return { label: kind === "send" ? "sends" : "receives", value };
}
