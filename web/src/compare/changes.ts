// What a comparison and a bisection share: a change with its interval, and the regions behind it.
import { clamp } from "../base/arrays";
import { colourOf } from "../base/colours";
import { type Child, html } from "../base/dom";
import * as format from "../base/format";
import {
  amountColumn,
  type Column,
  numberColumn,
  regionLabel,
  tableCard,
  withBar,
} from "../widgets/table";

/** new / old - 1, and its interval. */
export interface Change {
  change: number | null;
  low: number | null;
  high: number | null;
}

export interface RegionData {
  region: string; // its path
  old: number | null;
  new: number | null;
  share: number | null; // of the whole change
  touched?: boolean; // in a bisection
}

export function percent(change: number | null): string {
  return format.signed(change ?? NaN, format.share);
}

export function interval({ low, high }: Change): string {
  return low === null || high === null ? "" : `${percent(low)} to ${percent(high)}`;
}

/** `toneOf` gives "better" or "worse", if a row is either. */
export function changeColumns<Row extends Change>(
  meaning: string,
  toneOf: (row: Row) => string | undefined,
): Column<Row>[] {
  return [
    {
      ...numberColumn("change", (row: Row) => row.change ?? NaN),
      meaning: "The new value over the old one, less 1.",
      show: (row) => html("span", { class: toneOf(row) }, percent(row.change)),
    },
    {
      ...numberColumn("interval", ({ low, high }: Row) => (high ?? NaN) - (low ?? NaN)),
      meaning,
      show: (row) => html("small", {}, interval(row)),
      only: "shown",
    },
    { ...numberColumn("low", (row: Row) => row.low ?? NaN), only: "saved" },
    { ...numberColumn("high", (row: Row) => row.high ?? NaN), only: "saved" },
  ];
}

/** The interval as a line and the change as a dot, on a scale of factors from 1 / `reach` to
 * `reach`. The band is within the threshold. */
export function whisker(row: Change, reach: number, threshold: number, tone?: string): Child {
  const at = (change: number) =>
    `${50 + 48 * clamp(Math.log1p(Math.max(change, -1)) / Math.log(reach), -1, 1)}%`;
  if (row.change === null) return false;
  const places = {
    dot: row.change,
    low: row.low ?? row.change,
    high: row.high ?? row.change,
    band: threshold,
  };
  const style = Object.entries(places).map(([name, change]) => `--${name}:${at(change)}`);
  return html("i", { class: `whisker ${tone ?? ""}`, style: style.join(";") });
}

export function regionsCard(id: string, regions: RegionData[], unit: string): Child {
  const nameOf = ({ region }: RegionData) => region.split("/").at(-1) ?? "";
  const callersOf = ({ region }: RegionData) =>
    ["", ...region.split("/").reverse().slice(1)].join(" ‹ ");
  const columns: Column<RegionData>[] = [
    {
      title: "region",
      value: ({ region }) => region,
      show: (row) => regionLabel(nameOf(row), callersOf(row)),
    },
    {
      ...numberColumn("share", (row: RegionData) => row.share ?? NaN),
      meaning:
        "The region's change over that of the whole run. Where other regions went the other way, it can pass 100%.",
      show: (row) => withBar(format.share(row.share ?? NaN), row.share ?? 0, colourOf(nameOf(row))),
    },
    amountColumn("old", unit, (row) => row.old ?? NaN),
    amountColumn("new", unit, (row) => row.new ?? NaN),
  ];
  if (regions.some(({ touched }) => touched !== undefined)) {
    columns.push({
      title: "touched",
      value: ({ touched }) => (touched ? "yes" : "no"),
      meaning:
        "Whether git's diff has a hunk in a function of this name. A region that is slower and not touched was affected from elsewhere: by its callers, a constant or a compiler flag.",
    });
  }
  const subtitle = "The regions with a tenth of it or more, each without what it calls.";
  const table = {
    id,
    title: "Where the change is",
    columns,
    rows: regions,
    attributes: { class: "named" },
  };
  return regions.length > 0 && tableCard(table, subtitle);
}
