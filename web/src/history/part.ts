// Any benchmark or region over the commits, with its steps.
import { largestFirst, missing, peak } from "../base/arrays";
import { assignColours } from "../base/colours";
import type { Child } from "../base/dom";
import { about } from "../base/download";
import * as format from "../base/format";
import { anyValues } from "../base/links";
import { get, getNamed, live, set } from "../base/state";
import { type Chart, type Finding, type Guide, indices, numbers } from "../data";
import type { Part } from "../part";
import { chartCard } from "../widgets/chart";
import { link, menu, notice, type Option, toolbar } from "../widgets/controls";
import type { HistoryData, PanelData, TrackData } from "./data";
import { History, titleOf, WHOLE_RUN } from "./history";
import { allStepsCard, benchmarksCard, changesCard, stepsCard } from "./tables";

const MAX_LINES = 8;
const SPANS = ["30", "100", "300"]; // of the latest commits
const NO_CHOICES = {
  track: undefined,
  from: undefined,
  to: undefined,
  step: undefined,
  "changes.row": undefined,
};

function size(track: TrackData): number {
  return track.region === null ? Infinity : Math.abs(numbers(track.values).at(-1) ?? NaN);
}

function chosenSpan(): string | undefined {
  return SPANS.find((span) => span === get("last"));
}

function filterMenus(history: History): Child {
  return (["machine", "configuration"] as const).map((facet) => {
    const values = [...new Set(history.data.panels.map((panel) => panel[facet]))];
    const options = values
      .filter(Boolean)
      .sort(format.compareTexts)
      .map((value): Option => [value, value]);
    const label = facet === "machine" ? "Machine" : "Configuration";
    return (
      values.length > 1 &&
      menu(label, facet, [["", "any"], ...options], history.chosen(facet), {
        show: undefined,
        ...NO_CHOICES,
      })
    );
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
  const largest = peak(tracks.map((track) => peak(numbers(track.values))));
  const [unit, factor] = format.suitUnit(largest, panel.unit);
  const series = tracks.map((track) => {
    const [y, values] = [missing(commits.length), numbers(track.values)];
    indices(track.commits).forEach((commit, i) => {
      const x = places.get(commit);
      if (x !== undefined) y[x] = factor * values[i];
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
    y: { label: format.titled(panel.metric, unit), zoomed: tracks.length === 1 },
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
  const commits = all.slice(-Number(chosenSpan()) || 0);
  const find = (name: string) => all.find((commit) => names[commit] === name);
  const chosen = ["from", "to"].flatMap((key) => getNamed(key, "result at the commit", find) ?? []);
  const pick = (x: number) => {
    const [from, to] = (chosen.length === 1 ? [chosen[0], commits[x]] : [commits[x]]).sort(
      (a, b) => a - b,
    );
    set({
      from: names[from],
      to: from === to ? undefined : names[to],
      step: undefined,
      "changes.row": undefined,
    });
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
    chosen.length === 2 &&
      (panel.tracks.length > 1 || !get("step")) &&
      changesCard(history, panel, chosen[0], chosen[1]),
  ];
}

function historyView(history: History): Child {
  const panels = history.filtered();
  const named = getNamed("show", "benchmark", (name) =>
    panels.find((one) => [one.name, one.id].includes(name)),
  );
  const panel = named ?? panels.at(0);
  if (!panel) {
    const clear = link("Clear the filters", { machine: undefined, configuration: undefined });
    return [
      toolbar(filterMenus(history)),
      notice("Nothing ran there in that configuration. ", clear),
    ];
  }
  const ranked = largestFirst(panel.tracks, size);
  const asked = getNamed("track", "region", (path) =>
    ranked.find((track) => history.pathOf(track) === path),
  );
  const tracks = asked ? [asked] : ranked.slice(0, MAX_LINES);
  const regions = ranked.map((track): Option => [
    history.pathOf(track),
    track.region === null ? WHOLE_RUN : history.nameOf(track) + history.tree.context(track.region),
  ]);
  const hasMetrics = panels.some(({ metric }) => metric !== panel.metric);
  const benchmarks = panels.map((one): Option => [
    one.name,
    titleOf(one) + (hasMetrics ? `: ${one.metric}` : ""),
  ]);
  const spans = SPANS.map((count): Option => [count, `the last ${count}`]);
  return [
    toolbar(
      filterMenus(history),
      menu("Benchmark", "show", benchmarks, panel.name, NO_CHOICES),
      ranked.length > 1 &&
        menu(
          "Region",
          "track",
          [["", "the largest"], ...regions],
          asked ? history.pathOf(asked) : "",
        ),
      history.data.commits.length > 30 &&
        menu("Commits", "last", [["", "all"], ...spans], chosenSpan() ?? ""),
    ),
    about(
      {
        benchmark: titleOf(panel),
        metric: format.titled(panel.metric, panel.unit),
      },
      about(
        { commits: () => chosenSpan() && `the last ${chosenSpan()}` },
        live(() => plot(history, panel, tracks)),
      ),
      panel.steps.length > 0 && stepsCard(history, panel),
    ),
  ];
}

/** Those of the chosen machine and configuration. */
function findingsOf(history: History, usual: Finding[]): Finding[] {
  if (!history.filter()) return usual;
  const [machine, configuration] = [history.chosen("machine"), history.chosen("configuration")];
  const held = history.data.findings.find(
    (one) => one.machine === machine && one.configuration === configuration,
  );
  if (held) return held.findings;
  const count = history.filtered().flatMap(({ steps }) => steps).length;
  const text = `With ${history.filter()}, the benchmarks have ${format.count(count, "step")}.`;
  return [{ topic: "Steps", link: count > 0 ? "view=steps" : "view=history", text }];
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
  const filtered = (card: typeof benchmarksCard) =>
    about({ filter: history.filter() }, card(history, history.filtered()));
  const steps = () => [toolbar(filterMenus(history)), filtered(allStepsCard)];
  const hasSteps = data.panels.some((panel) => panel.steps.length > 0);
  return {
    views: [
      { id: "history", title: "History", draw: () => historyView(history) },
      ...(hasSteps ? [{ id: "steps", title: "Steps", draw: steps }] : []),
    ],
    review: (usual) => ({
      findings: findingsOf(history, usual),
      notices: toolbar(filterMenus(history)),
    }),
    glance: () => filtered(benchmarksCard),
    keys: {
      ...anyValues("machine", "configuration", "show", ...Object.keys(NO_CHOICES)),
      last: SPANS,
    },
    reset: { ...NO_CHOICES, last: undefined },
  };
}
