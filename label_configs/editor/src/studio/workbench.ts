// The place in Label Studio's labelling page where tasks are opened, one after another.

import { t } from "../i18n";
import { Journal } from "../saving/journal";
import { Saver } from "../saving/saver";
import { button, div, fill } from "../shell/dom";
import { goOnLink, homeLink, signInLink } from "../shell/links";
import { type Navigation, Session } from "../shell/session";
import { Http, type Opening, RequestFailed, taskRoutes } from "./api";
import { chooseLanguage, loadProject } from "./project";
import { takeTypeahead, watchTypeahead } from "./typeahead";

/** Chromium often drops a request that is made as late as `pagehide`, and phones send no `beforeunload`. */
const LEAVING = ["beforeunload", "pagehide"];

export interface Setting extends Pick<Navigation, "isStream" | "finished"> {
  readonly project: number;
  readonly user: number;
  /** The XML of the project's plain screen. */
  config(): string;
}

/** Of each task that this tab has opened. One goes on trying after its page has been left. */
const savers = new Map<number, Saver>();

/** The address as it was loaded. Label Studio drops what it does not know from it. */
const link = new URLSearchParams(location.search);
const linkedLine = (task: number) => (link.get("task") === String(task) ? Number(link.get("line")) : 0);

export class Workbench {
  #task: number | undefined;
  #session: Session | undefined;

  constructor(
    private readonly root: HTMLElement,
    private readonly setting: Setting,
  ) {
    for (const event of LEAVING) addEventListener(event, this.#leave);
  }

  async open(task: number, { again = false, followsAnother = false } = {}): Promise<void> {
    if (task === this.#task && !again) return;
    const { project: id, user, config, isStream, finished } = this.setting;
    this.wait();
    this.#task = task;
    try {
      // A page that was just left may still be saving.
      await savers.get(task)?.retire();
      const [opening, project] = await Promise.all([
        taskRoutes(task)<Opening>("open"),
        loadProject(id, user, config(), { patiently: again }),
      ]);
      if (this.#task !== task || this.#session) return;
      const changeLanguage = (language: string) => {
        chooseLanguage(user, language);
        void this.open(task, { again: true });
      };
      this.#session = new Session(newSaver(task, opening, user), opening, project, {
        isStream,
        followsAnother,
        finished,
        changeLanguage,
      });
      fill(this.root, this.#session.element);
      this.#session.screen.start(takeTypeahead(), linkedLine(task));
    } catch (error) {
      if (!(error instanceof RequestFailed)) throw error;
      if (this.#task === task) this.fail(() => this.open(task, { again: true }), error.status);
    }
  }

  /** Closes the open task, until the next one comes. */
  wait(): void {
    this.#say(t("Opening the page…"));
    watchTypeahead();
  }

  /** The queue has nothing for her, though the other stage may. */
  async exhausted(): Promise<void> {
    const { project, user, config } = this.setting;
    const { dictionary, kind } = await loadProject(project, user, config());
    const goOn = dictionary && goOnLink(dictionary, kind);
    this.#say(t("No page is waiting here."), goOn || false, homeLink(t("All dictionaries")));
  }

  fail(retry: () => unknown, status: number = Http.unreachable): void {
    if (status === Http.deleted) {
      this.#say(t("This task has been deleted."), homeLink(t("All dictionaries")));
      return;
    }
    const signIn = status === Http.signedOut && signInLink();
    this.#say(t("The page cannot be opened just now."), signIn, button(t("Try again"), retry));
  }

  #say(...message: Parameters<typeof fill>[1][]): void {
    this.#leave();
    this.#session?.close();
    [this.#task, this.#session] = [undefined, undefined];
    fill(this.root, div("hw-editor hw-message", ...message));
  }

  destroy(): void {
    this.#say();
    takeTypeahead();
    fill(this.root);
    for (const event of LEAVING) removeEventListener(event, this.#leave);
  }

  readonly #leave = (): void => {
    const saver = this.#session?.saver;
    if (saver?.unsaved) void saver.flush();
    else if (saver) void taskRoutes(saver.task)("leave").catch(() => {});
  };
}

function newSaver(task: number, opening: Opening, user: number): Saver {
  const saver = new Saver(task, opening, taskRoutes(task), new Journal(() => localStorage, user));
  savers.set(task, saver);
  return saver;
}

/** Sends the work that closed tabs left in this browser, except that on the task about to be opened. */
export async function sendLeftovers(user: number, except: number): Promise<void> {
  const tasks = new Set(new Journal(() => localStorage, user).others().map(([, entry]) => entry.task));
  for (const task of tasks) {
    const opening = task === except ? undefined : await taskRoutes(task)<Opening>("open").catch(() => undefined);
    if (opening && !savers.has(task)) await newSaver(task, opening, user).flush();
  }
}

function flushAll(): void {
  for (const saver of savers.values()) if (saver.unsaved) void saver.flush();
}

addEventListener("online", flushAll);
document.addEventListener("visibilitychange", flushAll);
addEventListener("beforeunload", (event) => {
  if ([...savers.values()].some((saver) => saver.unsaved && (saver.failure || !saver.journalled)))
    event.preventDefault();
});
