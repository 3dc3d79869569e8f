// The findings, tables and charts of a trace's analyses, which lead to places in the timeline.
import { answered, isServed, lackingNotice } from "../base/ask";
import { type Child, html } from "../base/dom";
import { about } from "../base/download";
import * as format from "../base/format";
import { type Changes, get, live, set } from "../base/state";
import { type CellData, type Finding, readChart, type Series } from "../data";
import { chartCard } from "../widgets/chart";
import { button, choice, notice, type Option, toolbar } from "../widgets/controls";
import { showLink } from "../widgets/reveal";
import { amountColumn, type Column, dataColumns, tableCard } from "../widgets/table";
import { chosenWindow, NO_CHOICES } from "./choices";
import type { AnalysesData, ExhibitData } from "./data";
import type { Trace } from "./trace";

type Row = CellData[];

export interface Wording {
  id: string;
  title: string;
  subtitle: string;
  link?: [title: string, meaning: string]; // of the column that leads to the timeline
  columns?: Record<string, Partial<Column<Row>> | false>; // what differs, by the analysis's titles
}

function linkChanges(link: string): Changes {
  return { ...NO_CHOICES, of: undefined, ...Object.fromEntries(new URLSearchParams(link)) };
}

function linkColumn({ table, links }: ExhibitData, [title, meaning]: string[]): Column<Row> {
  const targets = new Map(table.rows.map((row, i) => [row, links[i] ?? ""]));
  const length = (row: Row) => {
    const [, from, to] = new URLSearchParams(targets.get(row)).get("mark")?.split(" ") ?? [];
    return Number(to) - Number(from);
  };
  const dress = (text: string, row: Row) => {
    const link = targets.get(row);
    return link ? showLink(`${text} →`, linkChanges(link)) : text;
  };
  return { ...amountColumn(title, "s", length, dress), meaning };
}

export function exhibitTable(data: ExhibitData, wording: Wording): Child {
  const { id, title, link } = wording;
  const { rows } = data.table;
  const columns = dataColumns(data.table).flatMap((column) => {
    const own = wording.columns?.[column.title];
    return own === false ? [] : [{ ...column, ...own }];
  });
  const isLinked = link && data.links.some(Boolean);
  if (isLinked) columns.push(linkColumn(data, link));
  const attributes = { class: isLinked ? "linked" : undefined };
  const subtitle = [wording.subtitle, `Of ${data.analysed}.`, data.footnote].join(" ").trim();
  const cut = `“${title}” has the largest ${format.number(rows.length)} of its ${format.count(data.rows, "row")}.`;
  return about(
    { part: data.analysed },
    tableCard({ id, title, columns, rows, attributes }, subtitle),
    data.rows > rows.length && (isServed() ? notice(cut) : lackingNotice(cut)),
  );
}

export function exhibitChart(
  data: ExhibitData,
  { id, title, subtitle }: Wording,
  restyle: (series: Series, index: number, all: Series[]) => Partial<Series>,
): Child {
  if (!data.chart) return false;
  const chart = readChart(data.chart);
  const series = chart.series.map((one, i, all) => ({ ...one, ...restyle(one, i, all) }));
  const y = chart.y.percent ? { ...chart.y, max: 100 } : chart.y;
  const card = chartCard({ ...chart, y, title, subtitle, series }, { id, height: 300 });
  return about({ part: data.analysed }, card);
}

export function findingBox({ topic, text, link }: Finding): Child {
  const parts = [html("h3", {}, topic), html("p", {}, text), showLink("Show", linkChanges(link))];
  return html("ul", { id: "findings" }, html("li", {}, parts));
}

/** What `draw` makes of the analyses of the whole run, or of the window that the timeline shows. */
export function analysed(trace: Trace, draw: (analyses: AnalysesData) => Child): Child {
  const { analyses, whyUnanalysed } = trace.data;
  const start = () => set({ analyse: "yes" });
  if (!analyses && !get("analyse")) return notice(whyUnanalysed, " ", button("Analyse", start));
  const window = chosenWindow(trace);
  const [from, to] = window.map((ticks) => trace.seconds(ticks));
  const isZoomed = !!(get("start") ?? get("mark")) && window.join() !== trace.whole.window.join();
  const isOfWindow = isZoomed && get("of") === "window";
  const scopes: Option[] = [
    ["run", "The whole run"],
    ["window", `The timeline's ${trace.duration(window[1] - window[0])}`],
  ];
  const question = {
    name: "analyses",
    args: isOfWindow ? { from, to } : {},
    held: isOfWindow ? undefined : analyses,
    lacking: "This file has the analyses of the whole run only.",
    options: ["--from", String(from), "--to", String(to)],
  };
  return [
    isZoomed && toolbar(choice("Analyse", "of", scopes, isOfWindow ? "window" : "run")),
    live(() =>
      answered<AnalysesData>(question, (answer) => [
        draw(answer),
        answer.notes?.map((note) => notice(`${note}.`)),
      ]),
    ),
  ];
}
