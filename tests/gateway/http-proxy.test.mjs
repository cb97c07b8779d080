// HTTPS_PROXY and its relatives, with a proxy and an upstream on loopback.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import { createServer } from "node:https";
import { connect, createServer as createSocketServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { text } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { makeProject, writeFiles } from "../support/project.mjs";
import { makePlace, startGateway } from "./lore.mjs";
import { PATHS, serve } from "./model.mjs";

const BODY = '{"messages":[{"role":"user","content":"hi"}]}';
const echo = async (request, response) => response.end(await text(request));

let upstream;
let proxy;
let trust;
const asked = [];
before(async () => {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(makeProject(), name));
  const make =
    "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...make.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  trust = { NODE_EXTRA_CA_CERTS: cert };
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, echo).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  upstream = { server, url: `https://127.0.0.1:${port}`, host: `127.0.0.1:${port}` };
  proxy = await serve((request, response) => {
    asked.push([request.url]);
    return echo(request, response);
  });
  proxy.server.on("connect", ({ url, headers }, socket) => {
    asked.push([url, headers["proxy-authorization"]]);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(socket, connect(port, "127.0.0.1"), socket, () => {});
  });
});
after(() => {
  upstream.server.close().closeAllConnections();
  proxy.close();
});

/** What the proxy was asked for, over two requests. */
async function through(env, url = upstream.url) {
  const gateway = await startGateway(makePlace(), url, [], { ...trust, ...env });
  try {
    for (const path of [PATHS.chat, "/v1/other"]) {
      assert.equal(await (await fetch(gateway.url + path, { method: "POST", body: BODY })).text(), BODY);
    }
  } finally {
    await gateway.stop();
  }
  return asked.splice(0);
}

test("requests share one tunnel through HTTPS_PROXY, unless NO_PROXY names the upstream", async () => {
  const login = proxy.url.replace("//", "//me:p%40ss@");
  assert.deepEqual(await through({ HTTPS_PROXY: login }), [[upstream.host, `Basic ${btoa("me:p@ss")}`]]);
  assert.deepEqual(await through({ https_proxy: new URL(proxy.url).host }), [[upstream.host, undefined]]);
  assert.deepEqual(await through({ HTTPS_PROXY: proxy.url, NO_PROXY: "other, 127.0.0.1" }), []);
});

test("requests share one tunnel through a SOCKS proxy", async (t) => {
  const socks = createSocketServer(async (socket) => {
    await once(socket, "data");
    socket.write(Buffer.from([5, 0]));
    const [request] = await once(socket, "data");
    const port = request.readUInt16BE(8);
    asked.push(`${request.subarray(4, 8).join(".")}:${port}`);
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    pipeline(socket, connect(port, "127.0.0.1"), socket, () => {});
  }).listen(0, "127.0.0.1");
  t.after(() => socks.close());
  await once(socks, "listening");
  assert.deepEqual(await through({ ALL_PROXY: `socks5://127.0.0.1:${socks.address().port}` }), [upstream.host]);
});

test("HTTP_PROXY gets plain requests, but none for a local model", async (t) => {
  const local = await serve(echo);
  t.after(local.close);
  assert.deepEqual(await through({ HTTP_PROXY: proxy.url }, local.url), []);
  // The same server, by a spelling of loopback that the gateway takes for another machine.
  const far = `http://[::ffff:7f00:1]:${new URL(local.url).port}`;
  assert.deepEqual(await through({ HTTP_PROXY: proxy.url }, far), [[far + PATHS.chat], [`${far}/v1/other`]]);
});

test("a proxy that wants a login, is down or is no address is named, and its password is not", async (t) => {
  const [strict, down] = [await serve((_, response) => response.writeHead(407).end()), await serve(echo)];
  t.after(strict.close);
  strict.server.on("connect", (_, socket) => socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n"));
  await down.close();
  const login = ({ url }) => url.replace("//", "//me:hunter2@");
  for (const [env, wanted] of [
    [{ HTTPS_PROXY: login(strict) }, /^lore gateway: the proxy in HTTPS_PROXY asks for a login \(407\)/],
    [{ ALL_PROXY: login(down) }, /^lore gateway: no answer from \S+ through the proxy in ALL_PROXY: .*ECONNREFUSED/],
    [{ ALL_PROXY: login(down).replace("http", "socks5") }, /through the proxy in ALL_PROXY: .*ECONNREFUSED/],
    [{ https_proxy: "http://me:hunter2@127.0.0.1:port" }, /^lore gateway: the proxy in https_proxy is no http/],
  ]) {
    const gateway = await startGateway(makePlace(), upstream.url, [], { ...trust, ...env });
    t.after(() => gateway.stop());
    for (const path of [PATHS.chat, "/v1/other"]) {
      const { error } = await (await fetch(gateway.url + path, { method: "POST", body: BODY })).json();
      assert.match(error.message, wanted);
      assert.doesNotMatch(error.message, /hunter2/);
    }
  }
});

test("a base URL may end in a slash", async (t) => {
  const local = await serve((request, response) => response.end(request.url));
  t.after(local.close);
  const gateway = await startGateway(makePlace(), `${local.url}/`);
  t.after(() => gateway.stop());
  for (const path of ["//v1/messages", "/v1//messages"]) {
    assert.equal(await (await fetch(gateway.url + path, { method: "POST", body: BODY })).text(), "/v1/messages");
  }
});

test("a proxy in Claude Code's settings is used, and Claude Code itself goes around it", async () => {
  const { home, lore } = makePlace();
  writeFiles(home, {
    ".claude/settings.json": JSON.stringify({ env: { HTTPS_PROXY: proxy.url, NO_PROXY: "intranet" } }),
    "bin/claude": `#!${process.execPath}
const { env } = require(process.argv[process.argv.indexOf("--settings") + 1]);
fetch(env.ANTHROPIC_BASE_URL + "/v1/messages", { method: "POST", body: '${BODY}' }).then(() => console.log(env.NO_PROXY));`,
  });
  chmodSync(join(home, "bin/claude"), 0o755);
  const { stdout } = await lore(["run", "--upstream", upstream.url, "claude"], { ...trust, PATH: join(home, "bin") });
  assert.deepEqual([stdout, asked.splice(0)], ["intranet,127.0.0.1\n", [[upstream.host, undefined]]]);
});
