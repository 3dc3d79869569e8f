// The views of one trace.
import { assignColours } from "../base/colours";
import type { Child } from "../base/dom";
import { about } from "../base/download";
import { get, live } from "../base/state";
import type { Part, View } from "../part";
import { chosenTracks, chosenWindow, KEYS, NO_CHOICES } from "./choices";
import type { TraceData } from "./data";
import { gpuView } from "./gpu";
import { profiles } from "./profiles";
import { timelineCard } from "./timeline";
import { Trace } from "./trace";
import { Viewer } from "./view";
import { waitsTitle, waitsView } from "./waits";

/** Tells the downloads among the children what the timeline shows. */
function ofTimeline(trace: Trace, ...children: Child[]): Child {
  const window = () =>
    chosenWindow(trace)
      .map((time) => trace.instant(time))
      .join(" to ");
  const ranks = () => {
    const tracks = chosenTracks(trace);
    const list = () => get("ranks") ?? tracks.map((track) => trace.tracks.id(track)).join();
    return tracks.length < trace.tracks.all.length && `ranks=${list()}`;
  };
  return about({ window, filter: ranks }, children);
}

export function tracePart(data: TraceData): Part {
  assignColours(data.regions.map(([name]) => name));
  const trace = new Trace(data);
  const viewer = new Viewer(trace);
  const below = () => {
    const view = viewer.view(true);
    return !view.isPending && profiles(trace, view);
  };
  const views: View[] = [
    {
      id: "timeline",
      title: "Timeline",
      draw: () => ofTimeline(trace, timelineCard(viewer), live(below)),
    },
  ];
  const title = waitsTitle(data);
  if (title) views.push({ id: "waits", title, draw: () => waitsView(trace) });
  if (data.analyses ? data.analyses.gpu : data.tracks.hasStreams)
    views.push({ id: "gpu", title: "GPU", draw: () => gpuView(trace) });
  return {
    views,
    glance: () => ofTimeline(trace, timelineCard(viewer)),
    keys: KEYS,
    reset: NO_CHOICES,
  };
}
