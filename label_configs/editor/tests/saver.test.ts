import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { decode, encode, type Result } from "../src/model/codec";
import type { Work } from "../src/model/content";
import { withChanges } from "../src/model/edits";
import { Journal } from "../src/saving/journal";
import { Saver } from "../src/saving/saver";
import { type Draft, Http, type Opening, RequestFailed } from "../src/studio/api";
import { boxes, chance, PIECES, place, TRANSCRIPT, transcript } from "./pages";

mock.timers.enable({ apis: ["setTimeout", "Date"] });

/** The overlay's rule for saving a draft, and a browser's storage. */
class World {
  draft: Draft | null = null;
  network: "up" | "down" | "answers lost" = "up";
  readonly kept = new Map<string, string>();
  #saves = 0;

  open(): Saver {
    mock.timers.setTime(Date.now() + 1);
    const base = encode(TRANSCRIPT, transcript(["one two"]));
    const opening = { data: TRANSCRIPT, created: "c", started: "s", base, draft: this.draft } as unknown as Opening;
    const { kept } = this;
    const storage = {
      get length() {
        return kept.size;
      },
      key: (index: number) => [...kept.keys()][index],
      getItem: kept.get.bind(kept),
      setItem: kept.set.bind(kept),
      removeItem: kept.delete.bind(kept),
    };
    const post = async <Reply>(_: string, body = {}) => this.#save(body as Draft) as Reply;
    return new Saver(1, opening, post, new Journal(() => storage as unknown as Storage, 1));
  }

  get saved(): string | undefined {
    return this.draft ? boxes(decode(TRANSCRIPT, this.draft.result))[1] : undefined;
  }

  #save({ result, stamp }: { result: Result; stamp: string }): Draft {
    if (this.network === "down") throw new RequestFailed(Http.unreachable);
    if (this.draft && this.draft.stamp !== stamp) throw new RequestFailed(Http.conflict, { draft: this.draft });
    this.draft = { result, stamp: String(++this.#saves), seconds: 0 };
    if (this.network === "answers lost") throw new RequestFailed(Http.unreachable);
    return this.draft;
  }
}

function retype(saver: Saver, old: string, insert: string): void {
  saver.change({ ...saver.work, ...withChanges(saver.work, { ...place(saver.work, old), insert }) });
}

async function pass(milliseconds: number): Promise<void> {
  mock.timers.tick(milliseconds);
  await new Promise(setImmediate);
}

test("steady typing is saved without a pause in it", async () => {
  const world = new World();
  const saver = world.open();
  for (let key = 0; key < 20; key++) {
    retype(saver, "two", "xtwo");
    await pass(200);
  }
  assert.match(world.saved ?? "", /^one x{10,}two$/);
});

test("saving comes back by itself after the network does, and then the journal is empty", async () => {
  const world = new World();
  const saver = world.open();
  world.network = "down";
  retype(saver, "two", "2");
  await pass(1000);
  assert.deepEqual([saver.failure?.status, world.saved, world.kept.size], [Http.unreachable, undefined, 1]);
  world.network = "up";
  await pass(3000);
  assert.deepEqual([saver.failure, world.saved, world.kept.size], [undefined, "one 2", 0]);
});

test("two tabs on one page keep each other's work", async () => {
  const world = new World();
  const [first, second] = [world.open(), world.open()];
  retype(first, "one", "1");
  await first.flush();
  retype(second, "two", "2");
  await second.flush();
  assert.equal(world.saved, "1 2");
});

test("whatever the network does and whenever the tab closes, the page reopens as it was last shown", async () => {
  for (let seed = 1; seed <= 100; seed++) {
    const { below, pick } = chance(seed);
    const world = new World();
    let saver = world.open();
    const versions: Work[] = [saver.work];
    for (let step = 0; step < 30; step++) {
      const action = below(5);
      const typed = { ...saver.work, ...withChanges(saver.work, { from: 1, insert: pick(PIECES).replace("<", "«") }) };
      if (action < 2) saver.change(action ? typed : pick(versions));
      versions.push(saver.work);
      if (action === 2) world.network = pick(["up", "down", "answers lost"] as const);
      if (action === 3) await saver.flush();
      if (action === 4) saver = world.open();
      assert.deepEqual(boxes(saver.work), boxes(versions.at(-1) ?? assert.fail()), `seed ${seed}, step ${step}`);
    }
    world.network = "up";
    await saver.flush();
    assert.deepEqual([world.saved ?? "one two", world.kept.size], [boxes(saver.work)[1], 0], `seed ${seed}`);
  }
});
