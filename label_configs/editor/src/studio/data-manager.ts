// Puts our editor where Label Studio's Data Manager would start its own. All that we know of its internals
// is in this file, which is why the server's version is pinned.

import { takeTypeahead, watchTypeahead } from "./typeahead";
import { Workbench } from "./workbench";

interface Task {
  id: number;
}

export interface DataManager {
  mode: string;
  lsf: object | undefined;
  initLSF(element: HTMLElement): void;
  on(event: string, callback: () => void): void;
  off(event: string, callback: () => void): void;
  store: {
    project: { id: number };
    labelingConfig: string;
    taskStore: { loadTask(id: number): Promise<unknown>; loadNextTask(): Promise<Task | null>; selected: Task | null };
  };
}

/** Every one of Headword's screens has this class on its root. */
const isOurs = (config: string) => /^\s*<View className="hw-root/.test(config);

export function mountIn(manager: DataManager, user: number): void {
  const stock = manager.initLSF.bind(manager);
  manager.initLSF = (element) => {
    if (isOurs(manager.store.labelingConfig)) manager.lsf ??= standIn(manager, element, user);
    else {
      takeTypeahead();
      stock(element);
    }
  };
}

// The Instructions dialog is in English alone, so its button opens the editor's help where that can stand in.
addEventListener(
  "click",
  (event) => {
    const pressed = event.target instanceof Element ? event.target.closest(".lsf-menu-header button") : null;
    const help = document.querySelector<HTMLElement>(".hw-footer [name=instructions]");
    if (!help || pressed?.textContent !== "Instructions") return;
    event.stopPropagation();
    help.click();
  },
  true,
);

// The first click on a row opens its task and moves the list, so a second would land on another row.
addEventListener(
  "click",
  (event) => {
    const isOnRow = event.target instanceof Element && event.target.closest(".lsf-table__row-wrapper");
    if (isOnRow && event.detail > 1) event.stopPropagation();
  },
  true,
);

/** The task that this address names, or 0. If it opens one, letters typed from now on are kept for it. */
export function expectTask(): number {
  const query = new URLSearchParams(location.search);
  if (/\/data\/?$/.test(location.pathname) && (query.has("task") || query.has("labeling"))) watchTypeahead();
  return Number(query.get("task"));
}

/** What the Data Manager calls on the wrapper of its own editor. */
function standIn(manager: DataManager, element: HTMLElement, user: number): object {
  const { store } = manager;
  const isStream = manager.mode === "labelstream";
  let [exhausted, destroyed] = [false, false];
  const onExhausted = () => {
    exhausted = true;
  };
  const next = async (followsAnother = true) => {
    workbench.wait();
    exhausted = false;
    const task = await store.taskStore.loadNextTask();
    if (destroyed) return;
    if (task) return workbench.open(task.id, { followsAnother });
    takeTypeahead();
    if (exhausted) await workbench.exhausted();
    else workbench.fail(() => next(false));
  };
  const refreshList = () => store.taskStore.selected && store.taskStore.loadTask(store.taskStore.selected.id);
  const finished = isStream ? next : refreshList;
  const workbench = new Workbench(element, {
    project: store.project.id,
    user,
    config: () => store.labelingConfig,
    isStream,
    finished,
  });
  manager.on("labelStreamFinished", onExhausted);
  if (isStream) void next(false);
  else if (store.taskStore.selected) void workbench.open(store.taskStore.selected.id);
  const show = (task: Task | null) => task && !isStream && workbench.open(task.id);
  return {
    currentAnnotation: {},
    selectTask: show,
    setLSFTask: show,
    saveDraft() {},
    destroy() {
      destroyed = true;
      manager.off("labelStreamFinished", onExhausted);
      workbench.destroy();
    },
  };
}
