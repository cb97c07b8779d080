// The built program in a fixture's folder, with a HOME, a store and a graph inside that folder.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { join } from "node:path";
import { BIN } from "../support/commands.mjs";

export class Program {
  /** `user` has the home folder `root/user`. Commands run in `root/folder`, at the time `now` if it is given. */
  constructor(root, { user = "ana", folder = "", now } = {}) {
    const { PATH, CROSS_POLLINATE_ENGINE = "" } = process.env;
    const clock = now && { CLOCK_STANDS_AT: now, NODE_OPTIONS: `--import=${new URL("clock.mjs", import.meta.url)}` };
    const places = { HOME: join(root, user), PORTUNI_GRAPH_URL: join(root, "shared/graph.db") };
    this.env = { PATH, CROSS_POLLINATE_ENGINE, TZ: "UTC", ...places, ...clock };
    this.cwd = join(root, folder);
  }

  json(args, input) {
    const options = { cwd: this.cwd, env: this.env, input, encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args, "--json"], options);
    assert.equal(status, 0, `${args.join(" ")}: ${stderr}${stdout}`);
    return JSON.parse(stdout);
  }

  /** A command of `lore`, as `startGateway` asks for it. */
  start(args) {
    return spawn(process.execPath, [BIN, "lore", ...args], { cwd: this.cwd, env: this.env });
  }
}
