import type { Child } from "./base/dom";
import type { Changes } from "./base/state";

export interface View {
  id: string;
  title: string;
  draw: () => Child;
}

/** What a study, a trace, an assessment or a history adds to the page. */
export interface Part {
  views: View[];
  glance: () => Child; // below the findings
  reset: Changes; // undoes the choices that would hide what a finding links to
}
