// Any benchmark or region over the commits, with its steps.
import { largestFirst, missing } from "../base/arrays";
import { assignColours } from "../base/colours";
import type { Child } from "../base/dom";
import * as format from "../base/format";
import { get, getAll, live, set } from "../base/state";
import {
  type Chart,
  type PanelData,
  type Guide,
  type HistoryData,
  indices,
  numbers,
  type TrackData,
} from "../data";
import type { Part } from "../part";
import { chartCard } from "../widgets/chart";
import { link, menu, notice, type Option, toolbar } from "../widgets/controls";
import { History, titleOf, WHOLE_RUN } from "./history";
import { benchmarksCard, changesCard, stepsCard } from "./tables";

const LARGEST = "*"; // in place of a region's path
const MAX_LINES = 8;
const NO_CHOICES = { track: undefined, from: undefined, to: undefined };

function size(track: TrackData): number {
  return track.region === null ? Infinity : Math.abs(numbers(track.values).at(-1) ?? NaN);
}

function filterMenus(history: History): Child {
  return (["machine", "configuration"] as const).map((facet) => {
    const values = [...new Set(history.data.panels.map((panel) => panel[facet]))];
    const options = values
      .filter(Boolean)
      .sort(format.compareTexts)
      .map((value): Option => [value, value]);
    const label = facet === "machine" ? "Machine" : "Configuration";
    return values.length > 1 && menu(label, facet, [["", "any"], ...options], get(facet) ?? "");
  });
}

function guidesOf(
  history: History,
  panel: PanelData,
  tracks: TrackData[],
  places: Map<number, number>,
): Guide[] {
  const guides = new Map<number, Guide>();
  for (const step of panel.steps) {
    const { track, commit, confirmed, verdict } = step;
    const x = places.get(commit);
    if (!x || guides.has(x) || !tracks.includes(panel.tracks[track])) continue;
    const label = history.suspects(step, (c) => history.short(c)) + (confirmed ? "" : "?");
    const tone = verdict === null ? undefined : verdict === "worse" ? "bad" : "good";
    guides.set(x, { upright: true, at: x - 0.5, label, link: history.url(commit), tone });
  }
  return [...guides.values()];
}

function chartOf(
  history: History,
  panel: PanelData,
  tracks: TrackData[],
  commits: number[],
): Chart {
  const places = new Map(commits.map((commit, x) => [commit, x]));
  const series = tracks.map((track) => {
    const [y, values] = [missing(commits.length), numbers(track.values)];
    indices(track.commits).forEach((commit, i) => {
      const x = places.get(commit);
      if (x !== undefined) y[x] = values[i];
    });
    const detail = track.region === null ? "" : history.tree.context(track.region);
    return {
      name: history.nameOf(track),
      detail,
      role: track.region === null ? ("whole" as const) : undefined,
      y,
    };
  });
  const isDated = commits.length > 24 && commits.every((commit) => history.date(commit));
  return {
    kind: "line",
    title: titleOf(panel),
    subtitle: "Dashed lines are steps. Click two commits to see what changed between them.",
    x: { label: "Commits" },
    y: { label: format.titled(panel.metric, panel.unit), zoomed: tracks.length === 1 },
    labels: commits.map((commit) => (isDated ? history.date(commit) : history.short(commit))),
    values: commits.map((_, x) => x),
    series,
    guides: guidesOf(history, panel, tracks, places),
  };
}

function plot(history: History, panel: PanelData, tracks: TrackData[]): Child {
  const names = history.data.commits;
  const all = [...new Set(panel.tracks.flatMap((track) => [...indices(track.commits)]))].sort(
    (a, b) => a - b,
  );
  const commits = all.slice(-Number(get("last")) || 0);
  const chosen = [...getAll("from"), ...getAll("to")]
    .map((name) => names.indexOf(name))
    .filter((c) => all.includes(c));
  const pick = (x: number) => {
    const [from, to] = (chosen.length === 1 ? [chosen[0], commits[x]] : [commits[x]]).sort(
      (a, b) => a - b,
    );
    set({ from: names[from], to: from === to ? undefined : names[to] });
  };
  const chart = chartCard(chartOf(history, panel, tracks, commits), {
    id: "history",
    height: 380,
    describe: (x) => `${history.short(commits[x])} ${history.date(commits[x])}`.trim(),
    pick,
    picked: chosen.map((commit) => commits.indexOf(commit)).filter((x) => x >= 0),
  });
  return [
    chart,
    chosen.length === 1 &&
      notice("From ", history.link(chosen[0]), ": now choose the second commit."),
    chosen.length === 2 && changesCard(history, panel, chosen[0], chosen[1]),
  ];
}

function historyView(history: History): Child {
  const panels = history.filtered();
  const panel = panels.find((one) => one.id === get("show")) ?? panels.at(0);
  if (!panel) {
    const clear = link("Clear the filters", { machine: undefined, configuration: undefined });
    return [
      toolbar(filterMenus(history)),
      notice("Nothing ran there in that configuration. ", clear),
    ];
  }
  const ranked = largestFirst(panel.tracks, size);
  const asked = ranked.find((track) => history.pathOf(track) === get("track"));
  const tracks = asked ? [asked] : ranked.slice(0, MAX_LINES);
  const regions = ranked.map((track): Option => [
    history.pathOf(track),
    track.region === null ? WHOLE_RUN : history.nameOf(track) + history.tree.context(track.region),
  ]);
  const hasMetrics = panels.some(({ metric }) => metric !== panel.metric);
  const benchmarks = panels.map((one): Option => [
    one.id,
    titleOf(one) + (hasMetrics ? `: ${one.metric}` : ""),
  ]);
  const spans = [30, 100, 300].map((count): Option => [String(count), `the last ${count}`]);
  return [
    toolbar(
      filterMenus(history),
      menu("Benchmark", "show", benchmarks, panel.id, NO_CHOICES),
      ranked.length > 1 &&
        menu(
          "Region",
          "track",
          [[LARGEST, "the largest"], ...regions],
          asked ? history.pathOf(asked) : LARGEST,
        ),
      history.data.commits.length > 30 &&
        menu("Commits", "last", [["", "all"], ...spans], get("last") ?? ""),
    ),
    live(() => plot(history, panel, tracks)),
    stepsCard(history, [panel]),
  ];
}

export function historyPart(data: HistoryData): Part {
  const history = new History(data);
  const regions = data.panels.map(({ tracks }) =>
    largestFirst(
      tracks.filter(({ region }) => region !== null),
      size,
    ),
  );
  assignColours(
    regions.flatMap((tracks) => tracks.slice(0, MAX_LINES).map((track) => history.nameOf(track))),
  );
  const steps = () => [toolbar(filterMenus(history)), stepsCard(history, history.filtered())];
  return {
    views: [
      { id: "history", title: "History", draw: () => historyView(history) },
      { id: "steps", title: "Steps", draw: steps },
    ],
    review: (usual) => {
      const ids = [null, ...history.filtered().map(({ id }) => id)];
      const findings = usual.filter((one) =>
        ids.includes(new URLSearchParams(one.link).get("show")),
      );
      return { findings, notices: toolbar(filterMenus(history)) };
    },
    glance: () => benchmarksCard(history, history.filtered()),
    reset: { ...NO_CHOICES, last: undefined },
  };
}
