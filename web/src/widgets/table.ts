// Tables that sort, and that build only the rows in view, so that their length costs nothing.
import { clamp } from "../base/arrays";
import { colourOf } from "../base/colours";
import { type Attributes, type Child, html, onWidth } from "../base/dom";
import { type Field, saveCsv } from "../base/download";
import * as format from "../base/format";
import { get, live, set } from "../base/state";
import type { CellData, TableData } from "../data";
import { card, swatch } from "./controls";

export interface Column<Row> {
  title: string;
  numeric?: boolean;
  value: (row: Row) => Field; // what is sorted by, downloaded and, without `show`, shown
  show?: (row: Row) => Child;
  saved?: (row: Row) => Field; // what is downloaded, if that differs
}

export interface Table<Row> {
  id: string;
  title: string;
  columns: Column<Row>[];
  rows: Row[];
  attributes?: Attributes;
  rowAttributes?: (row: Row) => Attributes;
  current?: number; // a row to keep in view
}

const ROW_PIXELS = 30; // as in report.css
const VISIBLE_ROWS = 16;
const SPARE_ROWS = 40;
const places = new Map<string, { top: number; left: number; current?: number }>();

export function numberColumn<Row>(
  title: string,
  value: (row: Row) => number,
  print: (value: number) => Child = format.number,
): Column<Row> {
  return { title, numeric: true, value, show: (row) => print(value(row)) };
}

/** A value with a bar below it, which is `fraction` of the cell long. */
export function withBar(text: string, fraction: number, colour: string): HTMLElement {
  const style = `--bar:${100 * clamp(Math.abs(fraction) || 0, 0, 1)}%;--colour:${colour}`;
  return html("span", { class: "bar", style }, text);
}

export function regionLabel(name: string, detail = "", colour = colourOf(name)): Child {
  const label = html("span", { title: name + detail }, name, detail && html("small", {}, detail));
  return [swatch(colour), label];
}

/** The order that the reader has chosen for a table, if any. Missing numbers always come last. */
export function chosenOrder<Row>(
  id: string,
  columns: Column<Row>[],
): ((a: Row, b: Row) => number) | undefined {
  const chosen = get(`${id}.sort`) ?? "";
  const column = columns.find(({ title }) => title === chosen.slice(1));
  const sign = chosen.startsWith("-") ? -1 : 1;
  if (!column) return undefined;
  return (a, b) => {
    const [x, y] = [column.value(a), column.value(b)];
    if (typeof x === "string" || typeof y === "string") {
      return sign * format.compareTexts(String(x), String(y));
    }
    return sign * (x - y) || Number(Number.isNaN(x)) - Number(Number.isNaN(y));
  };
}

/** A click sorts, a second one reverses, and a third restores the table's own order. */
function heading<Row>(id: string, { title, numeric }: Column<Row>, index: number): HTMLElement {
  const [down, up] = [`-${title}`, `_${title}`];
  const cycle = numeric ? [down, up] : [up, down];
  const chosen = get(`${id}.sort`) ?? "";
  const onclick = () => set({ [`${id}.sort`]: cycle.at(cycle.indexOf(chosen) + 1) });
  const order = chosen === down ? "descending" : chosen === up ? "ascending" : undefined;
  return html(
    "th",
    { scope: "col", class: numeric && "number", "aria-sort": order },
    html("button", { type: "button", id: `${id}.sort.${index}`, title, onclick }, title),
  );
}

function tableRow<Row>(table: Table<Row>, index: number): HTMLElement {
  const row = table.rows[index];
  const cells = table.columns.map(({ numeric, value, show }) => {
    const text = show ? undefined : String(value(row));
    return html("td", { class: numeric ? "number" : undefined, title: text }, text ?? show?.(row));
  });
  return html("tr", { "aria-rowindex": index + 2, ...table.rowAttributes?.(row) }, cells);
}

/** The rows in the order given. */
export function grid<Row>(table: Table<Row>): HTMLElement {
  const { id, rows, current } = table;
  const place = places.get(id) ?? { top: 0, left: 0 };
  places.set(id, place);
  if (current !== undefined && current !== place.current) {
    const top = current * ROW_PIXELS;
    place.top = clamp(place.top, top - (VISIBLE_ROWS - 3) * ROW_PIXELS, top - ROW_PIXELS);
  }
  place.top = clamp(place.top, 0, (rows.length - VISIBLE_ROWS + 1) * ROW_PIXELS);
  place.current = current;

  const body = html("tbody");
  const gap = (count: number) =>
    count > 0 ? [html("tr", { "aria-hidden": true, style: `height:${count * ROW_PIXELS}px` })] : [];
  let built = -Infinity;
  const fill = () => {
    const top = Math.floor(place.top / ROW_PIXELS);
    if (Math.abs(top - built) < SPARE_ROWS / 2) return;
    built = top;
    const first = Math.max(top - SPARE_ROWS, 0);
    const end = Math.min(top + VISIBLE_ROWS + SPARE_ROWS, rows.length);
    const shown = rows.slice(first, end).map((_, i) => tableRow(table, first + i));
    body.replaceChildren(...gap(first), ...shown, ...gap(rows.length - end));
  };
  fill();

  const headings = table.columns.map((column, index) => heading(id, column, index));
  const about = { id, "aria-label": table.title, "aria-rowcount": rows.length + 1 };
  const sheet = html(
    "div",
    { class: "sheet", style: `max-height:${(VISIBLE_ROWS + 1.5) * ROW_PIXELS}px` },
    html(
      "table",
      { ...about, ...table.attributes },
      html("thead", {}, html("tr", {}, headings)),
      body,
    ),
    rows.length === 0 && html("p", { class: "empty" }, "Nothing to show."),
  );
  sheet.addEventListener("scroll", () => {
    [place.top, place.left] = [sheet.scrollTop, sheet.scrollLeft];
    fill();
  });
  onWidth(sheet, () => sheet.scrollTo(place.left, place.top));
  return sheet;
}

export function saveTable<Row>(title: string, columns: Column<Row>[], rows: Row[]): void {
  const fields = (row: Row) => columns.map((column) => (column.saved ?? column.value)(row));
  saveCsv(title, [columns.map((column) => column.title), ...rows.map(fields)]);
}

export function tableCard<Row>(table: Table<Row>, subtitle?: Child): HTMLElement {
  return live(() => {
    const order = chosenOrder(table.id, table.columns);
    const rows = order ? table.rows.toSorted(order) : table.rows;
    const saves = { CSV: () => saveTable(table.title, table.columns, rows) };
    return card(table.title, subtitle, saves, grid({ ...table, rows }));
  });
}

/** A table that an analysis has made. */
export function dataCard(
  id: string,
  title: string,
  data: TableData,
  subtitle?: Child,
): HTMLElement {
  const columns = data.columns.map(({ title, type }, at): Column<CellData[]> => {
    if (type !== "text") {
      const value = (row: CellData[]) => (row[at] as number | null) ?? NaN;
      return numberColumn(title, value, format[type]);
    }
    const value = (row: CellData[]) => (Array.isArray(row[at]) ? row[at][1] : (row[at] ?? ""));
    const show = (row: CellData[]) => {
      const [cell, text] = [row[at], String(value(row))];
      if (Array.isArray(cell)) return regionLabel(text, "", colourOf(cell[0]));
      return html("span", { title: text }, text);
    };
    return { title, value, show };
  });
  return tableCard({ id, title, columns, rows: data.rows }, subtitle);
}
