// Sessions that send no id and open alike, and bodies that the gateway may be unable to read.

import assert from "node:assert/strict";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import zlib from "node:zlib";
import { textIn } from "./agent.mjs";
import { makePlace, setUp, startGateway } from "./lore.mjs";
import { PATHS, serve } from "./model.mjs";

test("two sessions that differ only in their tools' output get nothing of each other's", async (t) => {
  const { agent, model } = await setUp(t);
  const first = agent("chat").say("Run the tests.");
  await first.turn({ runs: [["npm test", "Error: only Ana's run says this"]] });
  const seen = await first.work(40);
  assert.ok(seen.body.messages.length < first.items.length / 1.5, "it was shortened");
  assert.match(textIn(seen.body), /only Ana's run/);

  // A local model at temperature 0 makes the same calls, and numbers them alike.
  await first.post(first.sent.replace("Ana's", "Ben's"));
  const second = textIn(model.accepted.at(-1).body);
  assert.deepEqual([/Ana's/.test(second), /only Ben's run/.test(second)], [false, true]);
});

test("the same opening in another project is not shown this one's knowledge", async (t) => {
  const { agent, place } = await setUp(t);
  await place.lore(["data", "add", "Deploy the storefront with `make ship-storefront`."]);
  const shown = [];
  for (const { project } of [place, makePlace()]) {
    const client = agent("responses", { fields: { instructions: `Working directory: ${project}` } });
    shown.push(/make ship-storefront/.test(textIn((await client.say("How do I deploy the storefront?").turn()).body)));
  }
  assert.deepEqual(shown, [true, false]);
});

test("a zstd body arrives whole on every Node, and a Node that cannot read it says so", async (t) => {
  const upstream = await serve(async (request, response) => {
    response.setHeader("x-encoding", request.headers["content-encoding"]).end(await buffer(request));
  });
  t.after(upstream.close);
  const gateway = await startGateway(makePlace(), upstream.url);
  t.after(() => gateway.stop());
  const json = Buffer.from('{"input":"hi"}');
  // One frame with one block, which is stored as it is.
  const body = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, json.length, (json.length << 3) | 1, 0, 0, ...json]);
  const headers = { "content-encoding": "zstd" };
  const reply = await fetch(gateway.url + PATHS.responses, { method: "POST", headers, body });
  assert.deepEqual([reply.headers.get("x-encoding"), Buffer.from(await reply.arrayBuffer())], ["zstd", body]);
  assert.equal(/cannot read zstd/.test(await gateway.stop()), zlib.zstdDecompressSync === undefined);
});
