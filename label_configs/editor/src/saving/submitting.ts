// What a Submit involves besides saving: other people's submissions, and letters fixed on the fields screen.

import { decode, encode, type Result, type TaskData } from "../model/codec";
import { bodyOf, concat, slice, type Work } from "../model/content";
import { type Conflict, type Merged, merge } from "../model/merge";
import type { Post, Submission, TaskAction } from "../studio/api";
import type { Saver } from "./saver";

/** Her work combined with a submission that she has not seen, and that submission on her task's text. */
export function combined(saver: Saver, unseen: Submission): Merged & { theirs: Work } {
  let theirs = decode(unseen.data, unseen.result);
  // Another round has another text. That difference is not its annotator's doing.
  if (saver.data.kind === "fields") theirs = merge(decode(unseen.data, []), theirs, decode(saver.data, [])).work;
  const { work, conflicts } = merge(saver.base, saver.work, theirs);
  // Their note is already among the team's questions, under their name.
  const { comment, commentLine } = saver.work;
  return {
    work: { ...work, comment, commentLine },
    conflicts: conflicts.map((one) => onWords(work.text, one)),
    theirs,
  };
}

/** A conflict widened to start and end on a word, so that it can be shown even where she deleted the text. */
export function onWords(text: string, { from, to, theirs }: Conflict): Conflict {
  const inside = text.slice(from, to);
  const before = /^\S/.test(inside) ? "" : (/\S+\s*$/.exec(text.slice(0, from))?.[0] ?? "");
  const after = /\S$/.test(before + inside) ? "" : (/^\s*\S+/.exec(text.slice(to))?.[0] ?? "");
  const place = { from: from - before.length, to: to + after.length };
  return theirs === undefined ? place : { ...place, theirs: before + theirs + after };
}

/** The transcript task that a fields task links to. */
export function transcriptTask(data: TaskData): number {
  return Number(/[?&]task=(\d+)/.exec(data.link ?? "")?.[1] ?? 0);
}

/**
 * The new version of the transcript that the letters fixed on a fields screen call for. It is undefined if
 * there are none, and null if Label Studio no longer has a transcript with text.
 */
export async function fixedTranscript(saver: Saver, post: Post<TaskAction>) {
  const { base, work, data } = saver;
  if (data.kind !== "fields" || (base.text === work.text && base.styles === work.styles)) return undefined;
  type Reply = { winner: { task: number; result: Result; started: string } | null };
  const { winner } = await post<Reply>("winner", { transcript: transcriptTask(data) });
  if (!winner) return null;
  const transcript: TaskData = { ...data, kind: "transcript" };
  const current = decode(transcript, winner.result);
  const { from, to } = bodyOf(current);
  if (from === to) return null;
  const withBody = (body: Work): Work => ({
    ...current,
    ...concat([slice(current, 0, from), body, slice(current, to)]),
  });
  const result = encode(transcript, merge(withBody(base), withBody(work), current).work);
  return { task: winner.task, started: winner.started, seconds: 0, result };
}
