// How a view asks the library a question; src/report/questions.h is the other end. Under `treering
// serve` any question has an answer. A file has those that it was written with, and for the others
// names the command that can give them.
import { origin, unpack } from "../data";
import { type Child, html } from "./dom";
import { refresh, waitFor } from "./state";

/** What the library noted while it answered is in `notes`. */
export type Noted<Answer> = Answer & { notes?: string[] };

export interface Question<Answer> {
  name: string;
  args: object;
  held?: Answer; // the answer, if the page has it already
  lacking: string; // what a file says if it has not: "This file has no models of these runs."
  options?: string[]; // with which `report` writes a file that has it, if there are such
  back?: Child; // links that undo the choice, for where there is no answer
}

const MAX_REMEMBERED = 30;
const outcomes = new Map<string, { answer?: unknown; failure?: string }>(); // the oldest first
let unanswered = 0;

export const isServed = (): boolean => origin.isServed;

/** For a served page. Fails with a message for the reader. */
export async function ask<Answer>(name: string, args: object): Promise<Noted<Answer>> {
  const root = document.documentElement;
  root.toggleAttribute("data-asking", ++unanswered > 0);
  try {
    const response = await fetch(`ask/${name}`, {
      method: "POST",
      body: JSON.stringify(args),
    }).catch(() => {
      throw new Error("treering serve has stopped, or the tunnel to it has closed");
    });
    if (!response.ok) throw new Error((await response.text()).trim());
    return await unpack<Noted<Answer>>(await response.blob());
  } finally {
    // Later, so that the attribute stays while the caller draws or asks again.
    setTimeout(() => root.toggleAttribute("data-asking", --unanswered > 0));
  }
}

/** For questions that come as fast as a wheel turns: while one is under way, only the newest of the
 * others waits for its turn. */
export function newestOnly<Args extends object, Answer>(
  name: string,
  use: (answer: Noted<Answer>, args: Args) => void,
  fail: (message: string) => void,
): (args: Args) => void {
  let next: Args | undefined;
  let isBusy = false;
  const work = async () => {
    isBusy = true;
    for (let args = next; args; args = next) {
      next = undefined;
      try {
        use(await ask<Answer>(name, args), args);
      } catch (error) {
        fail((error as Error).message);
      }
    }
    isBusy = false;
  };
  return (args) => {
    next = args;
    if (!isBusy) void work();
  };
}

function shellWord(text: string): string {
  return /^[\w./=,:+@%-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** A command on this page's inputs, with the options that it was made with and `more`. */
export function commandLine(command: string, more: string[] = []): HTMLElement {
  const words = ["treering", command, origin.words ?? "INPUT", ...more.map(shellWord)];
  return html("code", { class: "command" }, words.join(" "));
}

/** What a file shows in place of an answer that it lacks. */
export function lackingNotice(lacking: string, options?: string[], back?: Child): HTMLElement {
  return html(
    "p",
    { class: "notice lacking", role: "status" },
    `${lacking} `,
    back,
    "This command shows the same page, and works out whatever you choose:",
    commandLine("serve"),
    options && "This one writes a file with the answer:",
    options && commandLine("report", [...options, "-o", "chosen.html"]),
  );
}

function failureNotice(key: string, message: string, back?: Child): HTMLElement {
  const retry = () => {
    outcomes.delete(key);
    refresh([key]);
  };
  return html(
    "p",
    { class: "notice", role: "status" },
    `${message}. `,
    back,
    html("button", { type: "button", onclick: retry }, "Ask again"),
  );
}

function send(key: string, name: string, args: object): void {
  const settle = (outcome: { answer?: unknown; failure?: string }) => {
    outcomes.set(key, outcome);
    for (const old of [...outcomes.keys()].slice(0, -MAX_REMEMBERED)) outcomes.delete(old);
    refresh([key]);
  };
  outcomes.set(key, {});
  ask(name, args).then(
    (answer) => settle({ answer }),
    (error: unknown) => settle({ failure: (error as Error).message }),
  );
}

/** What `draw` makes of the answer, or a notice why there is none. Call it inside `live`: that part
 * stays as it is, dimmed, until the answer has come, and is then built again. */
export function answered<Answer>(
  { name, args, held, lacking, options, back }: Question<Answer>,
  draw: (answer: Noted<Answer>) => Child,
): Child {
  if (held) return draw(held);
  if (!isServed()) return lackingNotice(lacking, options, back);
  const key = `${name} ${JSON.stringify(args)}`;
  if (!outcomes.has(key)) send(key, name, args);
  const { answer, failure } = outcomes.get(key) ?? {};
  waitFor(key, !answer && !failure);
  if (answer) return draw(answer as Noted<Answer>);
  return failure ? failureNotice(key, failure, back) : html("p", { role: "status" }, "Working…");
}
