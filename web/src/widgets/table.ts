// Tables that sort and search, and that build only the rows in view, so that their length costs
// nothing.
import { clamp } from "../base/arrays";
import { colourOf } from "../base/colours";
import { type Attributes, type Child, html, keys, onWidth } from "../base/dom";
import { about, type Field, saveCsv } from "../base/download";
import * as format from "../base/format";
import { adjust, type Changes, get, getIfLinked, getNamed, live, set } from "../base/state";
import { meaningOf } from "../base/terms";
import type { CellData, TableData } from "../data";
import { card, swatch, toolbar } from "./controls";
import { reveal } from "./reveal";
import { highlight, nextMatch, type Query, queryOf, searchBox } from "./search";
import { explanation, term } from "./term";

export interface Column<Row> {
  title: string;
  unit?: string; // of the values
  meaning?: string; // a numeric column has that of its title in base/terms.ts
  numeric?: boolean;
  value: (row: Row) => Field; // what is sorted by, downloaded and, without `show`, shown
  show?: (row: Row) => Child;
  saved?: (row: Row) => Field; // what is downloaded, if that differs
  only?: "shown" | "saved"; // for a column that is not both
}

export interface Table<Row> {
  id: string;
  title: string;
  columns: Column<Row>[];
  rows: Row[];
  key?: (row: Row) => string; // what a link calls the row; by default its first text
  chooser?: string; // the key of the state that names the chosen row; by default "ID.row"
  usual?: Row; // counts as chosen while none is
  reset?: Changes; // is set along with a choice
  attributes?: Attributes;
  rowAttributes?: (row: Row) => Attributes;
}

/** What `grid` shows. */
interface Sheet<Row> extends Table<Row> {
  current?: number; // the chosen row, which is kept in view
  query?: Query;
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

/** Each time has the unit that suits it; any other unit is in the heading. */
export function amountColumn<Row>(
  title: string,
  unit: string,
  value: (row: Row) => number,
  dress: (text: string, row: Row) => Child = (text) => text,
): Column<Row> {
  const print = (row: Row) => format.amount(value(row), format.isTime(unit) ? unit : "");
  return { title, unit, numeric: true, value, show: (row) => dress(print(row), row) };
}

/** For rows that differ in their units. A download has those in a column of their own. */
export function mixedAmountColumns<Row>(
  values: Record<string, (row: Row) => number>,
  unitOf: (row: Row) => string,
): Column<Row>[] {
  const columns = Object.entries(values).map(([title, value]) => ({
    ...numberColumn(title, value),
    show: (row: Row) => format.amount(value(row), unitOf(row)),
  }));
  return [...columns, { title: "unit", value: unitOf, only: "saved" }];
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
  const find = (order: string) => columns.find(({ title }) => title === order.slice(1));
  const column = getIfLinked(`${id}.sort`, "order of rows", find);
  const sign = get(`${id}.sort`)?.startsWith("-") ? -1 : 1;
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
function heading<Row>(id: string, column: Column<Row>, index: number): HTMLElement {
  const { title, numeric, unit = "" } = column;
  const label = format.titled(title, format.isTime(unit) ? "" : unit);
  const meaning = column.meaning ?? (numeric && meaningOf(title));
  const [down, up] = [`-${title}`, `_${title}`];
  const cycle = numeric ? [down, up] : [up, down];
  const chosen = get(`${id}.sort`) ?? "";
  const onclick = () => set({ [`${id}.sort`]: cycle.at(cycle.indexOf(chosen) + 1) });
  const order = chosen === down ? "descending" : chosen === up ? "ascending" : undefined;
  return html(
    "th",
    { scope: "col", class: numeric && "number", "aria-sort": order },
    html("button", { type: "button", id: `${id}.sort.${index}`, title: label, onclick }, label),
    meaning && explanation(title, meaning),
  );
}

function tableRow<Row>(table: Sheet<Row>, index: number): HTMLElement {
  const row = table.rows[index];
  const cells = table.columns.map(({ numeric, value, show }) => {
    const text = show ? undefined : String(value(row));
    const look = { class: numeric ? "number" : undefined, title: text };
    const cell = html("td", look, text ?? show?.(row));
    if (table.query && !numeric) highlight(cell, table.query);
    return cell;
  });
  const isChosen = index === table.current;
  const place = { "aria-rowindex": index + 2, "aria-selected": isChosen };
  const id = isChosen ? `${table.id}.chosen` : undefined;
  return html("tr", { id, ...place, ...table.rowAttributes?.(row) }, cells);
}

/** The rows in the order given. */
export function grid<Row>(table: Sheet<Row>): HTMLElement {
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
  const attributes = {
    id,
    role: "grid",
    tabindex: 0,
    "aria-label": table.title,
    "aria-rowcount": rows.length + 1,
    "aria-activedescendant": current === undefined ? undefined : `${id}.chosen`,
    "data-chooser": table.chooser,
    ...table.attributes,
  };
  const sheet = html(
    "div",
    { class: "sheet", style: `max-height:${(VISIBLE_ROWS + 1.5) * ROW_PIXELS}px` },
    html("table", attributes, html("thead", {}, html("tr", {}, headings)), body),
    rows.length === 0 &&
      html("p", { class: "empty" }, table.query ? "No match." : "Nothing to show."),
  );
  sheet.addEventListener("scroll", () => {
    [place.top, place.left] = [sheet.scrollTop, sheet.scrollLeft];
    fill();
  });
  onWidth(sheet, () => sheet.scrollTo(place.left, place.top));
  return sheet;
}

export function saveTable<Row>(title: string, all: Column<Row>[], rows: Row[]): void {
  const columns = all.filter(({ only }) => only !== "shown");
  const headings = columns.map(({ title, unit }) => format.titled(title, unit ?? ""));
  const fields = (row: Row) => columns.map((column) => (column.saved ?? column.value)(row));
  saveCsv(title, [headings, ...rows.map(fields)]);
}

/** The keys that move the choice among `count` rows. */
export function moves(
  at: number,
  count: number,
  go: (index: number) => void,
): Record<string, () => void> {
  const to = (index: number) => () => count > 0 && go(clamp(index, 0, count - 1));
  return {
    ArrowDown: to(at + 1),
    ArrowUp: to(at - 1),
    PageDown: to(at + 12),
    PageUp: to(at - 12),
    Home: to(0),
    End: to(Infinity),
  };
}

function textsOf<Row>(columns: Column<Row>[], row: Row): string[] {
  return columns.filter(({ numeric }) => !numeric).map((c) => String((c.saved ?? c.value)(row)));
}

/** What links call each row. Namesakes get a count. */
function rowKeys<Row>({ rows, columns, key }: Table<Row>): Map<Row, string> {
  const counts = new Map<string, number>();
  const entries = rows.map((row): [Row, string] => {
    const name = key?.(row) ?? textsOf(columns, row).at(0) ?? String(columns[0].value(row));
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return [row, count > 1 ? `${name} #${count}` : name];
  });
  return new Map(entries);
}

/** A table that has a `key` also lets a click choose a row. */
export function tableCard<Row>(table: Table<Row>, subtitle?: Child): HTMLElement {
  const { id, title, columns, chooser = `${id}.row` } = table;
  let names: Map<Row, string> | undefined;
  const nameOf = (row: Row) => (names ??= rowKeys(table)).get(row);
  const choose = (row: Row) => ({ ...table.reset, [chooser]: nameOf(row) });
  const list = () => {
    const [order, query] = [chosenOrder(id, columns), queryOf(`${id}.find`)];
    const found = table.rows.filter((row) => query?.matches(textsOf(columns, row)) ?? true);
    const rows = order ? found.sort(order) : found;
    const chosen =
      getNamed(chooser, "row", (name) => table.rows.find((r) => nameOf(r) === name)) ?? table.usual;
    return { rows, query, at: chosen === undefined ? -1 : rows.indexOf(chosen) };
  };
  const shown = columns.filter(({ only }) => only !== "saved");
  const rowAttributes = (row: Row) => {
    const onclick = (event: MouseEvent) => {
      if (!(event.target as Element).closest("a, button, input")) set(choose(row));
    };
    return { onclick: table.key && onclick, ...table.rowAttributes?.(row) };
  };
  const body = () => {
    const { rows, query, at } = list();
    const onkeydown = keys(moves(at, rows.length, (i) => adjust(choose(rows[i]))));
    const attributes = { onkeydown, ...table.attributes };
    const current = at < 0 ? undefined : at;
    const sheet = grid({
      ...table,
      columns: shown,
      chooser,
      rows,
      query,
      current,
      attributes,
      rowAttributes,
    });
    const size = `${format.number(rows.length)} of ${format.count(table.rows.length, "row")}`;
    return [sheet, query && html("p", { class: "hint", role: "status" }, size)];
  };
  const goToMatch = (query: Query, step: number) => {
    const { rows, at } = list();
    const row = nextMatch(rows, rows[at], step, (one) => query.is(textsOf(columns, one)));
    if (row !== undefined) set(choose(row));
    reveal([chooser], false);
  };
  const isSearched = table.rows.length > VISIBLE_ROWS && columns.some(({ numeric }) => !numeric);
  return about(
    { search: () => get(`${id}.find`) },
    card(
      title,
      subtitle,
      { CSV: () => saveTable(title, columns, list().rows) },
      isSearched && toolbar(searchBox("Find a row", `${id}.find`, goToMatch)),
      live(body),
    ),
  );
}

/** The columns of a table that an analysis has made. */
export function dataColumns(data: TableData): Column<CellData[]>[] {
  return data.columns.map(({ title, unit, type }, at): Column<CellData[]> => {
    if (type === "number" || type === "share") {
      const value = (row: CellData[]) => (row[at] as number | null) ?? NaN;
      return unit ? amountColumn(title, unit, value) : numberColumn(title, value, format[type]);
    }
    const value = (row: CellData[]) => (Array.isArray(row[at]) ? row[at][1] : (row[at] ?? ""));
    const show = (row: CellData[]) => {
      const [cell, text] = [row[at], String(value(row))];
      if (Array.isArray(cell)) return regionLabel(text, "", colourOf(cell[0]));
      return type === "term" ? term(text) : html("span", { title: text }, text);
    };
    return { title, value, show };
  });
}

/** A link calls a row by its first region, or else by its first text. */
export function dataCard(
  id: string,
  title: string,
  data: TableData,
  subtitle?: Child,
): HTMLElement {
  const columns = dataColumns(data);
  const region = data.rows.at(0)?.findIndex((cell) => Array.isArray(cell)) ?? -1;
  const key = region < 0 ? undefined : (row: CellData[]) => String(columns[region].value(row));
  return tableCard({ id, title, columns, rows: data.rows, key }, subtitle);
}
