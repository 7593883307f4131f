// What the shell and a screen know of each other. To add a screen, implement `Screen` and list it in index.ts.

import type { TaskData } from "../model/codec";
import type { Content } from "../model/content";
import type { Post } from "../studio/api";
import type { Project } from "../studio/project";
import type { Doubt } from "../text/flags";

export interface Host {
  readonly data: TaskData;
  readonly project: Project;
  /** The backend's routes for this task. It may not be running, and every screen works without it. */
  readonly backend: Post;
  /** To be called with each change that the annotator makes. The shell saves it. */
  changed(content: Content): void;
  /** Shows a sentence for a few seconds. */
  tell(text: string): void;
}

export interface Screen {
  readonly element: HTMLElement;
  /** Rows of the help: what to do, and how. */
  readonly help: readonly (readonly [string, string])[];
  /** The caret's line, counted from 1 over those that are not blank, the header's too. */
  readonly line?: number;
  /** The furthest offset that the annotator has been to. */
  readonly reached: number;
  /** Called once `element` is on the page. `typed` was typed while it loaded; a link may ask for a `line`. */
  start(typed: string, line?: number): void;
  /** Shows content that came from elsewhere. */
  show(content: Content): void;
  /** Marks the doubtful places of a version of the page. */
  flag(source: Content, doubts: readonly Doubt[], replace: boolean): void;
  /** Why the work cannot be submitted as it is, if the screen knows of a reason. */
  obstacle?(): Promise<string | undefined>;
  /** Called once the server has taken this as a submission. */
  submitted?(content: Content): void;
  destroy(): void;
}
