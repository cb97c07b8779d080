// Each command imports what only it needs as it runs, which keeps `status` quick.

import { misuse } from "../../error.ts";
import { realPath } from "../disk.ts";
import { listNodes, requireNode } from "../graph/nodes.ts";
import { listFiles } from "../listing.ts";
import { readNodeFolders, registrations, requireRegistered } from "../node-folders.ts";
import { absolutePath } from "../settings.ts";
import { status } from "../status.ts";
import type { DEVICE_COMMANDS } from "../tree.ts";
import type { WorkspaceActions } from "./command.ts";
import { createdLines, disconnectedLines, foreignLines, listeningLines, statusLines, table } from "./report.ts";

export const DEVICE_ACTIONS: WorkspaceActions<typeof DEVICE_COMMANDS> = {
  async "workspace mirror"({ flags, words: [nodeName = ""] }, { workspace, report }) {
    const { createNodeFolder } = await import("../create-node-folder.ts");
    const node = await requireNode(workspace.graph, nodeName);
    const created = await createNodeFolder(workspace, node, flags.path && absolutePath(flags.path));
    report(created, () => createdLines(created));
  },
  async "workspace unmirror"({ words: [nodeName = ""] }, { workspace, report }) {
    const forgotten = await (await import("../create-node-folder.ts")).unmirror(workspace, nodeName);
    report(forgotten, () => [
      `${forgotten.local_path} is no longer a mirror. Its files stay.`,
      ...disconnectedLines(forgotten.configs),
    ]);
  },
  "workspace store": async (invocation, context) => (await import("./transfers.ts")).runStore(invocation, context),
  "workspace pull": async (invocation, context) => (await import("./transfers.ts")).runPull(invocation, context),
  async "workspace status"({ flags, words: [nodeName] }, { workspace, report }) {
    const node = nodeName === undefined ? undefined : await requireNode(workspace.graph, nodeName);
    const { known, absent } = node
      ? { known: [await requireRegistered(workspace, node)], absent: [] }
      : await readNodeFolders(workspace);
    const found = await status(workspace, known, { discover: !flags.tracked });
    const lacking = absent.map(({ node_id, local_path }) => ({ node_id, local_path }));
    const foreign = known.length + absent.length === 0 ? await registrations(workspace) : [];
    report({ ...found, absent: lacking }, () =>
      foreign.length > 0 ? foreignLines(foreign) : statusLines(known, found, absent),
    );
  },
  async "workspace files"({ flags, words: [nodeName] }, { workspace, report }) {
    const { graph } = workspace;
    const nodes = nodeName === undefined ? await listNodes(graph) : [await requireNode(graph, nodeName)];
    const files = await listFiles(workspace, nodes, flags.status);
    const rows = files.map((file) => [
      file.file_id,
      file.status,
      file.local_path ?? `${file.remote_name}:${file.remote_path}`,
    ]);
    report({ files }, () => table(rows, "No files are stored."));
  },
  async "workspace serve"({ flags }, { workspace, report }) {
    if (flags.stdio && (flags.port ?? flags.host) !== undefined)
      throw misuse("--stdio takes neither --port nor --host");
    if (flags.home && !flags.stdio) throw misuse("--home goes with --stdio; over HTTP the address names the home node");
    const roots = (flags.root ?? []).map((root) => realPath(absolutePath(root)));
    const { serveHttp, serveStdio } = await import("../server/serve.ts");
    if (flags.stdio) return serveStdio(workspace, flags.home, roots);
    return serveHttp(workspace, { host: flags.host, port: flags.port, roots }, (listening) => {
      report(listening, () => listeningLines(listening));
    });
  },
};
