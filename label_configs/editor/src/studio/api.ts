// Requests under /headword/: to the overlay's task routes, and through its bridge to the backend.

import type { Result, TaskData } from "../model/codec";

export interface Draft {
  result: Result;
  /** Changes with every save. A save must name the one that it replaces. */
  stamp: string;
  seconds: number;
}

export interface Submission {
  name: string;
  saved: string;
  data: TaskData;
  result: Result;
}

export interface Status {
  /** Others who have the page open or, with `saved`, unsubmitted work on it. */
  people: { name: string; saved: string | null }[];
  unseen: Submission | null;
  /** The page's newest task. */
  newest: number;
}

/** As `PageWork.opening` in the overlay describes it. */
export interface Opening extends Status {
  data: TaskData;
  created: string;
  started: string;
  submitted: boolean;
  base: Result;
  draft: Draft | null;
  /** Another task on which she has work that is not submitted. */
  unfinished: { task: number; page: string } | null;
  skipped: Result | null;
  carried: { name: string; data: TaskData; base: Result; result: Result } | null;
}

export type TaskAction = "open" | "stay" | "leave" | "winner" | "save" | "submit";
export type Post<Action = string> = <Reply>(action: Action, body?: object) => Promise<Reply>;

export const Http = { unreachable: 0, signedOut: 401, conflict: 409, deleted: 410 } as const;

export class RequestFailed extends Error {
  constructor(
    readonly status: number,
    readonly reply: { draft?: Draft; unseen?: Submission; error?: string } = {},
  ) {
    super(reply.error ?? `HTTP ${status}`);
  }
}

const TIMEOUT_MS = 30_000;
/** Browsers let a request outlive its page only if its body is under 64 KiB. */
const MOST_KEEPALIVE_BYTES = 60_000;

/** Label Studio's own address, which may have a path. This script is at /headword/editor/ under it. */
export const serverUrl = (path: string): string => new URL(`../../${path}`, import.meta.url).href;

export const taskRoutes =
  (task: number): Post<TaskAction> =>
  (action, body) =>
    post(`tasks/${task}/${action}`, body);

/** The backend's routes for a project, or for one of its tasks. */
export function backendRoutes(project: number, data?: TaskData): Post {
  return (action, body) => post(`projects/${project}/${action}`, { page: data?.page, round: data?.round, ...body });
}

async function post<Reply>(path: string, content: object = {}): Promise<Reply> {
  const body = new Blob([JSON.stringify(content)], { type: "application/json" });
  const keepalive = body.size < MOST_KEEPALIVE_BYTES && (document.hidden || path.endsWith("/leave"));
  const request = { method: "POST", body, keepalive, signal: AbortSignal.timeout(TIMEOUT_MS) };
  const response = await fetch(serverUrl(`headword/${path}`), request).catch(() => undefined);
  const reply = await response?.json().catch(() => undefined);
  if (response?.ok && reply) return reply;
  throw new RequestFailed(response && !response.ok ? response.status : Http.unreachable, reply);
}
