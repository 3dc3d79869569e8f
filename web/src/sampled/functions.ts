// A sampled run's functions, and beside them the chosen one's lines, callers, callees and ranks.
import { largestFirst, peak } from "../base/arrays";
import { colourOf } from "../base/colours";
import { type Child, html } from "../base/dom";
import { about, saveCsv } from "../base/download";
import * as format from "../base/format";
import { get, live, set } from "../base/state";
import { meaningOf } from "../base/terms";
import { numbers } from "../data";
import { chartCard } from "../widgets/chart";
import { card, pair, swatch } from "../widgets/controls";
import {
  amountColumn,
  type Column,
  numberColumn,
  regionLabel,
  tableCard,
  withBar,
} from "../widgets/table";
import { term } from "../widgets/term";
import type { FunctionData, ProfileData } from "./data";
import { rankChart } from "./ranks";

interface Timed {
  name: string;
  own: number;
  total: number;
}

const OWN =
  "The wall time in the function itself, without what it calls, as the mean of the ranks.";
const TOTAL = "The wall time in the function and in all that it calls, as the mean of the ranks.";
const NO_LINE = { "lines.row": undefined, "lines.find": undefined };

function activitiesCard({ activities, time, samples }: ProfileData): Child {
  const shown = activities.filter((one) => one.time / time >= 0.0005);
  const pieces = shown.map(({ name, time }) =>
    html("i", { title: name, style: `flex:${1000 * time};background:${colourOf(name)}` }),
  );
  const keys = shown.map((one) =>
    html(
      "li",
      {},
      swatch(colourOf(one.name)),
      html("b", {}, format.share(one.time / time)),
      " ",
      term(one.name),
    ),
  );
  const rows = activities.map((one) => [one.name, one.time, one.time / time]);
  const element = card(
    "Activities",
    `${format.amount(time, "s")} of wall time, with ${format.count(samples, "sample")}.`,
    { CSV: () => saveCsv("Activities", [["activity", "time [s]", "share"], ...rows]) },
    html("div", { class: "split", "aria-hidden": true }, pieces),
    html("ul", { class: "keys" }, keys),
  );
  element.id = "activities";
  return element;
}

function nameColumn<Row extends Timed>(title: string): Column<Row> {
  return { title, value: ({ name }) => name, show: ({ name }) => regionLabel(name) };
}

/** The hottest one that computes. */
function usualFunction(functions: FunctionData[]): FunctionData {
  return (
    functions.find(({ module, activity }) => module && activity === "computing") ?? functions[0]
  );
}

function functionsCard({ functions, time }: ProfileData): Child {
  const largest = peak(functions.map(({ own }) => own));
  const bar = (text: string, { name, own }: FunctionData) =>
    withBar(text, own / largest, colourOf(name));
  const columns: Column<FunctionData>[] = [
    nameColumn("function"),
    { ...amountColumn("own", "s", (one: FunctionData) => one.own, bar), meaning: OWN },
    {
      ...numberColumn("share", (one: FunctionData) => one.own / time, format.share),
      meaning: "Its own time over the run's wall time.",
    },
    { ...amountColumn("total", "s", (one: FunctionData) => one.total), meaning: TOTAL },
    { title: "activity", value: (one) => one.activity, only: "saved" },
    { title: "module", value: (one) => one.module ?? "", only: "saved" },
  ];
  return tableCard(
    {
      id: "functions",
      title: "Functions",
      columns,
      rows: functions,
      key: ({ name }) => name,
      chooser: "function",
      usual: usualFunction(functions),
      reset: NO_LINE,
      attributes: { class: "named" },
    },
    "Each over all the paths that call it. Choose one to see more of it.",
  );
}

function summaryCard(chosen: FunctionData, time: number): Child {
  const { name, module, own, total, instructions, lacksLines } = chosen;
  const part = (seconds: number) =>
    `${format.amount(seconds, "s")}, ${format.share(seconds / time)} of the run`;
  const sentences = [
    `By itself it takes ${part(own)}.`,
    total > own && ` With all that it calls, it takes ${part(total)}.`,
    instructions && ` Of the instructions in its hot loops, ${instructions}.`,
  ];
  const advice = `For its lines, build ${module ?? "it"} with -g, or install its debugging information.`;
  return card(
    format.shorten(name, 200),
    module ?? (name.startsWith("(") && meaningOf(name.slice(1, -1))),
    {},
    html("p", {}, sentences),
    lacksLines && html("p", { class: "hint" }, advice),
  );
}

function linesCard({ name, own, lines }: FunctionData): Child {
  let file = "";
  const rows = lines.map(([next, line, seconds, text]) => {
    file = next ?? file;
    return { file, line, own: seconds ?? NaN, text: text ?? "" };
  });
  type Row = (typeof rows)[number];
  const place = (row: Row) => `${row.file.split("/").at(-1)}:${row.line}`;
  const largest = peak(rows.map((row) => row.own));
  const hasText = rows.some(({ text }) => text);
  const isOneFile = rows.every((row) => row.file === file);
  const indent = Math.min(
    ...rows.map(({ text }) => /^ *(?=[^ #{}])/.exec(text)?.[0].length ?? Infinity),
  );
  const unindented = (text: string) =>
    text.slice(Math.min(indent, /^ */.exec(text)?.[0].length ?? 0));
  const columns: Column<Row>[] = [
    {
      title: "line",
      value: place,
      saved: (row) => `${row.file}:${row.line}`,
      show: (row) => html("small", { title: row.file }, isOneFile ? String(row.line) : place(row)),
    },
    {
      ...numberColumn("share", (row: Row) => row.own / own),
      meaning:
        "The line's part of the function's own time. Code that was inlined counts at its own line.",
      show: (row) =>
        row.own > 0 && withBar(format.share(row.own / own), row.own / largest, colourOf(name)),
    },
    { ...amountColumn("own", "s", (row: Row) => row.own), only: hasText ? "saved" : undefined },
    {
      title: "source",
      value: (row) => row.text,
      show: (row) => html("code", {}, unindented(row.text)),
      only: hasText ? undefined : "saved",
    },
  ];
  const startsAnew = (row: Row) => {
    const before = rows[rows.indexOf(row) - 1] as Row | undefined;
    return hasText && before && (before.file !== row.file || before.line + 1 !== row.line);
  };
  return tableCard(
    {
      id: "lines",
      title: "Source lines",
      columns,
      rows,
      key: place,
      usual: largestFirst(rows, (row) => row.own)[0],
      attributes: { class: "source" },
      rowAttributes: (row) => ({ class: startsAnew(row) ? "anew" : undefined }),
    },
    [
      isOneFile && `In ${file}. `,
      !hasText && "A page quotes no source unless --source DIR names the folder that has it.",
    ],
  );
}

/** A click goes on to the other function. */
function callsCard(id: string, title: string, subtitle: string, calls: Timed[], whole: number) {
  const bar = (text: string, { name, total }: Timed) =>
    withBar(text, total / whole, colourOf(name));
  const columns: Column<Timed>[] = [
    nameColumn("function"),
    { ...amountColumn("total", "s", (call: Timed) => call.total, bar), meaning: TOTAL },
    {
      ...numberColumn("share", (call: Timed) => call.total / whole, format.share),
      meaning: "Of the chosen function's total time.",
    },
  ];
  columns[0].show = ({ name }) =>
    html(
      "button",
      { type: "button", class: "plain", onclick: () => set({ function: name, ...NO_LINE }) },
      regionLabel(name),
    );
  const rows = largestFirst(calls, ({ total }) => total);
  const table = { id, title, columns, rows, attributes: { class: "named" } };
  return rows.length > 0 && tableCard(table, subtitle);
}

function details(profile: ProfileData): Child {
  const { functions, calls, ranks } = profile;
  const chosen = functions.find(({ name }) => name === get("function")) ?? usualFunction(functions);
  const at = functions.indexOf(chosen);
  const others = (own: 0 | 1) =>
    calls
      .filter((call) => call[own] === at && call[3] > 0)
      .map((call) => ({ name: functions[call[1 - own]].name, own: call[2], total: call[3] }));
  const series = chosen.byRank && [{ name: chosen.name, y: numbers(chosen.byRank) }];
  return about(
    { function: chosen.name },
    summaryCard(chosen, profile.time),
    chosen.lines.length > 0 && linesCard(chosen),
    callsCard("callers", "Called by", "Its total time, by caller.", others(1), chosen.total),
    callsCard("callees", "Calls", "Their total times below it.", others(0), chosen.total),
    ranks &&
      series &&
      chartCard(rankChart("Own time by rank", numbers(ranks), series), {
        id: "function-ranks",
        height: 200,
        noLegend: true,
      }),
  );
}

export function functionsView(profile: ProfileData): Child {
  return [
    activitiesCard(profile),
    profile.functions.length > 0 &&
      pair(
        html("div", { class: "stack" }, functionsCard(profile)),
        html(
          "div",
          { class: "stack" },
          live(() => details(profile)),
        ),
      ),
  ];
}
