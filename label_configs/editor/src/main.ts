// The overlay loads this script into every page of Label Studio.

import "./styles/index.css";
import { h } from "./shell/dom";
import { serverUrl } from "./studio/api";
import { type DataManager, expectTask, mountIn } from "./studio/data-manager";
import { sendLeftovers } from "./studio/workbench";

declare global {
  interface Window {
    APP_SETTINGS?: { user?: { id: number } };
    dataManager?: DataManager;
  }
}

const user = window.APP_SETTINGS?.user?.id;
if (user) {
  document.head.append(h("link", { rel: "stylesheet", href: serverUrl("headword/editor/main.css") }));
  // Label Studio sets this for each project that is visited, before it opens any task.
  let manager = window.dataManager;
  if (manager) mountIn(manager, user);
  Object.defineProperty(window, "dataManager", {
    get: () => manager,
    set(created: DataManager) {
      manager = created;
      mountIn(created, user);
    },
  });
  void sendLeftovers(user, expectTask());
}
