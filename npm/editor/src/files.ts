// `workspace.fs`, with errors that name their cause. Its own have the code "Unknown" for a full disk and much else.

import { type FileStat, FileSystemError, type FileType, type Uri, workspace } from "vscode";

async function explained<T>(access: Thenable<T>): Promise<T> {
  try {
    return await access;
  } catch (error) {
    if (!(error instanceof FileSystemError)) throw error;
    const [, code] = /\b(E[A-Z]+): /.exec(error.message) ?? [];
    throw Object.assign(new Error(error.message, { cause: error }), code && { code });
  }
}

function nullIfAbsent(error: unknown): null {
  if (error instanceof FileSystemError && ["FileNotFound", "FileNotADirectory"].includes(error.code)) return null;
  throw error;
}

export const files = {
  stat: (file: Uri): Promise<FileStat> => explained(workspace.fs.stat(file)),
  statIfThere: (file: Uri): Promise<FileStat | null> =>
    explained(workspace.fs.stat(file).then(undefined, nullIfAbsent)),
  readDirectory: (folder: Uri): Promise<[string, FileType][]> => explained(workspace.fs.readDirectory(folder)),
  readFile: (file: Uri): Promise<Uint8Array> => explained(workspace.fs.readFile(file)),
  writeFile: (file: Uri, contents: Uint8Array): Promise<void> => explained(workspace.fs.writeFile(file, contents)),
  /** Keeps the mode, and fails if `to` exists. */
  copy: (from: Uri, to: Uri): Promise<void> => explained(workspace.fs.copy(from, to)),
  /** Fails if `to` exists. */
  rename: (from: Uri, to: Uri): Promise<void> => explained(workspace.fs.rename(from, to)),
  /** Fails on a folder that is not empty. */
  delete: (file: Uri): Promise<void> => explained(workspace.fs.delete(file)),
};
