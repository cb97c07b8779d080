import { type FileContents, type FileKind, type Host, TEMPORARY_NAME, type WriteOptions } from "cross-pollinate/web";
import { FileType, type Uri } from "vscode";
import { isInArchive, stagingFolderOf } from "../../src/host/host.ts";
import { files } from "./files.ts";
import { Footprint } from "./footprint.ts";
import { uriOf } from "./paths.ts";
import { messageOf } from "./words.ts";

type AskGit = NonNullable<Host["git"]>;
type Surroundings = ReturnType<NonNullable<Host["beyond"]>>;

/** On Windows, git's index holds the executable bit. This is the index as one run finds it. */
export interface ModesInGit {
  /** Another object whenever the index has changed, which no file's stamp shows. */
  project: object;
  of(path: string): number | undefined;
  set(path: string, mode: number): void;
}

/** What `workspace.fs` cannot do. Only folders on the extension host's own disk have it. */
export interface LocalDisk {
  /** Only on Windows, where a mode on disk says only whether a file may be written. */
  modesInGit(root: Uri): ModesInGit | undefined;
  /** Where `file` ends once links are followed; null if that is outside `root`. */
  realPathWithin(root: Uri, file: Uri): Promise<string | null>;
  inspect(file: Uri): Promise<{ mode: number; inode?: string }>;
  stamp(file: Uri): Promise<{ stamp: number; isFolder: boolean } | null>;
  git(root: Uri, ...asked: Parameters<AskGit>): ReturnType<AskGit>;
  beyond(root: Uri): Surroundings;
  setMode(file: Uri, mode: number): Promise<void>;
  /** Does `work` while no other run writes to the project. */
  alone<T>(root: Uri, work: () => Promise<T>): Promise<T>;
}

const BACKUP_SUFFIX = ".cross-pollinate-backup";
const OWNER_MAY_WRITE = 0o200;
const OTHERS_MAY_READ = 0o004;

/** A workspace folder, for one run. */
export class EditorHost implements Host {
  readonly footprint = new Footprint();
  readonly linkEnd?: (path: string) => Promise<string | null>;
  readonly git?: AskGit;
  readonly stamp?: (path: string) => Promise<number>;
  readonly beyond?: () => Surroundings;
  readonly project: object;
  /** Without a disk no mode can be set, but a copied file keeps its own. So a new file starts as a copy of one of these. */
  modeModels = new Map<string, string[]>();
  private readonly modesInGit: ModesInGit | undefined;
  private readonly root: Uri;
  private readonly disk: LocalDisk | undefined;
  private readonly permit: (path: string) => Promise<void>;

  /** `permit` is asked just before each change, and throws to stop it. */
  constructor(root: Uri, disk: LocalDisk | undefined, permit: (path: string) => Promise<void>) {
    this.root = root;
    this.modesInGit = disk?.modesInGit(root);
    this.project = this.modesInGit?.project ?? root;
    this.disk = disk;
    this.permit = permit;
    if (disk) this.linkEnd = (path) => disk.realPathWithin(root, this.uri(path));
    if (disk) this.git = (questions) => disk.git(root, questions);
    if (disk) this.stamp = (path) => this.stampOn(disk, path);
    if (disk) this.beyond = () => this.noting(disk.beyond(root));
  }

  async kindOf(path: string): Promise<FileKind | null> {
    // The folder itself may have been opened through a link.
    if (path === "") return "folder";
    this.footprint.noteAsked(path);
    const found = await files.statIfThere(this.uri(path));
    return found && kindOfType(found.type);
  }

  async list(folder: string): Promise<{ name: string; kind: FileKind }[]> {
    this.footprint.foldersListed.add(folder);
    const entries = await files.readDirectory(this.uri(folder));
    for (const [name] of entries) this.footprint.filesListed.add(folder === "" ? name : `${folder}/${name}`);
    return entries.map(([name, type]) => ({ name, kind: kindOfType(type) }));
  }

  async read(path: string, maxBytes: number): Promise<FileContents | null> {
    this.footprint.filesRead.add(path);
    const file = this.uri(path);
    if ((await files.stat(file)).size > maxBytes) return null;
    const [contents, facts] = await Promise.all([files.readFile(file), this.disk?.inspect(file)]);
    return { contents, inode: facts?.inode, mode: this.modesInGit ? this.modesInGit.of(path) : facts?.mode };
  }

  async write(path: string, contents: Uint8Array, options: WriteOptions): Promise<void> {
    await this.permit(path);
    if ((await this.kindOf(path)) !== null) await this.replace(path, contents, options);
    else if (!(await this.createFromModel(path, contents))) await this.create(path, contents, options.mode);
    if (options.mode !== null && !isInArchive(path)) this.modesInGit?.set(path, options.mode);
  }

  private async replace(path: string, contents: Uint8Array, options: WriteOptions): Promise<void> {
    if (!options.durable) return this.overwrite(path, contents, options);

    const backup = `${path}${BACKUP_SUFFIX}`;
    if ((await this.kindOf(backup)) !== null) {
      throw new Error(`an interrupted run left ${backup}; compare the two, then delete the backup`);
    }
    await this.copy(path, backup);
    try {
      await this.overwrite(path, contents, options);
    } catch (error) {
      throw new Error(`${messageOf(error)}; its earlier text is in ${backup}`);
    }
    await files.delete(this.uri(backup));
  }

  async remove(path: string): Promise<void> {
    await this.permit(path);
    await files.delete(this.uri(path));
  }

  async removeFolderIfEmpty(path: string): Promise<void> {
    await this.permit(path);
    if ((await this.kindOf(path)) === "folder" && (await this.list(path)).length === 0) {
      await files.delete(this.uri(path));
    }
  }

  private noting(around: Surroundings): Surroundings {
    return {
      ...around,
      kindOf: (path) => {
        this.footprint.noteAsked(path);
        return around.kindOf(path);
      },
      list: (folder) => {
        this.footprint.foldersListed.add(folder);
        return around.list(folder);
      },
      read: (path, maxBytes) => {
        this.footprint.filesRead.add(path);
        return around.read(path, maxBytes);
      },
    };
  }

  /** A plan relies on whatever it has a stamp for, as if it had read that again. */
  private async stampOn(disk: LocalDisk, path: string): Promise<number> {
    const found = path === "" || path.split("/")[0] === ".." ? null : await disk.stamp(this.uri(path));
    if (found !== null) this.footprint[found.isFolder ? "foldersListed" : "filesRead"].add(path);
    return found?.stamp ?? Number.NaN;
  }

  /** False if the file has no model. */
  private async createFromModel(path: string, contents: Uint8Array): Promise<boolean> {
    for (const model of this.modeModels.get(path) ?? []) {
      if ((await this.kindOf(model)) !== "file") continue;
      const folder = stagingFolderOf(path);
      const temporary = this.uri(`${folder}${folder && "/"}${TEMPORARY_NAME}${Date.now()}`);
      await files.copy(this.uri(model), temporary);
      try {
        await files.writeFile(temporary, contents);
        await files.rename(temporary, this.uri(path));
      } catch (error) {
        await files.delete(temporary);
        throw error;
      }
      return true;
    }
    return false;
  }

  /** A private file is never readable by others, not even for a moment. */
  private async create(path: string, contents: Uint8Array, mode: number | null): Promise<void> {
    const file = this.uri(path);
    const isPrivate = mode !== null && !(mode & OTHERS_MAY_READ);
    await files.writeFile(file, isPrivate ? new Uint8Array() : contents);
    if (isPrivate) await this.fill(file, contents, mode);
    else if (mode !== null) await this.disk?.setMode(file, mode);
  }

  /** Both ways keep the mode. `copy` is the slower, as it goes through the window's process. */
  private async copy(path: string, to: string): Promise<void> {
    const file = this.uri(path);
    if (this.disk) await this.create(to, await files.readFile(file), (await this.disk.inspect(file)).mode);
    else await files.copy(file, this.uri(to));
  }

  /** In place, as the editor saves. A rename onto the file would delete it first, close its tabs and drop its mode. */
  private async overwrite(path: string, contents: Uint8Array, { mode, links }: WriteOptions): Promise<void> {
    const file = this.uri(path);
    const present = await this.disk?.inspect(file);
    if (present && ((present.inode !== undefined && links === undefined) || !(present.mode & OWNER_MAY_WRITE))) {
      await files.delete(file);
      await this.create(path, contents, mode ?? present.mode);
    } else {
      await this.fill(file, contents, mode);
    }
  }

  private async fill(file: Uri, contents: Uint8Array, mode: number | null): Promise<void> {
    if (mode !== null) await this.disk?.setMode(file, mode | OWNER_MAY_WRITE);
    await files.writeFile(file, contents);
    if (mode !== null && !(mode & OWNER_MAY_WRITE)) await this.disk?.setMode(file, mode);
  }

  private uri(path: string): Uri {
    return uriOf(this.root, path);
  }
}

function kindOfType(type: FileType): FileKind {
  if (type & FileType.SymbolicLink) return "link";
  if (type & FileType.Directory) return "folder";
  return type & FileType.File ? "file" : "other";
}
