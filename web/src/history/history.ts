// A history's benchmarks and commits. Its pages are written anew with every commit, so the state
// refers to both by name, and a link lasts.
import { commitLink, commitUrl, shortCommit } from "../base/commits";
import type { Child } from "../base/dom";
import { type Changes, getNamed } from "../base/state";
import { Tree } from "../base/tree";
import { indices, numbers } from "../data";
import type { HistoryData, PanelData, StepData, TrackData } from "./data";

export const WHOLE_RUN = "whole run";

/** What tells one panel from the others. The first two filter; the rest choose. */
export const FACETS = ["machine", "configuration", "benchmark", "metric"] as const;

export class History {
  readonly tree: Tree;
  private readonly dates: ArrayLike<number>;

  constructor(readonly data: HistoryData) {
    this.tree = new Tree(data.names, indices(data.parents));
    this.dates = numbers(data.dates);
  }

  date(commit: number): string {
    const seconds = this.dates[commit];
    return Number.isNaN(seconds) ? "" : new Date(1000 * seconds).toISOString().slice(0, 10);
  }

  short(commit: number): string {
    return shortCommit(this.data.commits[commit]);
  }

  url(commit: number): string | undefined {
    return commitUrl(this.data.commitUrl, this.data.commits[commit]);
  }

  link(commit: number): Child {
    return commitLink(this.data.commitUrl, this.data.commits[commit]);
  }

  /** Who is to blame for a step: its commit, or the range since the one measured before. */
  suspects(step: StepData, name: (commit: number) => string): string {
    return (step.isRange ? `${name(step.previous)}..` : "") + name(step.commit);
  }

  linkSuspects(step: StepData): Child {
    return [step.isRange && [this.link(step.previous), ".."], this.link(step.commit)];
  }

  /** The chosen machine or configuration; "" for any. */
  chosen(facet: "machine" | "configuration"): string {
    const find = (name: string) => this.data.panels.find((panel) => panel[facet] === name);
    return getNamed(facet, facet, find)?.[facet] ?? "";
  }

  /** The panels on the chosen machine and in the chosen configuration. */
  filtered(): PanelData[] {
    const [machine, configuration] = [this.chosen("machine"), this.chosen("configuration")];
    return this.data.panels.filter(
      (panel) =>
        ["", panel.machine].includes(machine) && ["", panel.configuration].includes(configuration),
    );
  }

  /** The filters in force, for downloads. */
  filter(): string {
    return (["machine", "configuration"] as const)
      .flatMap((facet) => (this.chosen(facet) ? `${facet}=${this.chosen(facet)}` : []))
      .join(", ");
  }

  /** What a link calls a step of a panel. */
  stepName(panel: PanelData, step: StepData): string {
    const track = panel.tracks[step.track];
    return this.data.commits[step.commit] + (track.region === null ? "" : ` ${this.pathOf(track)}`);
  }

  nameOf({ region }: TrackData): string {
    return region === null ? WHOLE_RUN : this.tree.names[region];
  }

  pathOf({ region }: TrackData): string {
    return region === null ? WHOLE_RUN : this.tree.path(region);
  }

  /** The state that shows what changed at a step. */
  show(panel: PanelData, step?: StepData): Changes {
    const track = step && panel.tracks[step.track];
    return {
      view: "history",
      show: panel.name,
      track: track && track.region !== null ? this.pathOf(track) : undefined,
      from: step && this.data.commits[step.previous],
      to: step && this.data.commits[step.commit],
      step: step && this.stepName(panel, step),
      "changes.row": undefined,
      last: undefined,
    };
  }
}

export function titleOf({ benchmark, machine, configuration }: PanelData): string {
  return benchmark + (machine && ` on ${machine}`) + (configuration && ` (${configuration})`);
}

/** NaN at a commit that the track lacks. */
export function valueAt(track: TrackData, commit: number): number {
  return numbers(track.values)[indices(track.commits).indexOf(commit)] ?? NaN;
}
