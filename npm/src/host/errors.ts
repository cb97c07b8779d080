const CAUSES: Record<string, string> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  ENOENT: "it does not exist",
  ENOTDIR: "a file is where a folder is needed",
  EISDIR: "it is a folder",
  ELOOP: "links lead in a circle",
  ENAMETOOLONG: "the name is too long",
};

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** A system error in plain words, without the absolute path that Node puts in it. */
export function causeOf(error: unknown): string {
  const code = codeOf(error);
  if (code !== undefined) return CAUSES[code] ?? code;
  return error instanceof Error ? error.message : String(error);
}

/** Thrown for a link that points into the project, to nothing. */
export class DanglingLink extends Error {
  readonly to: string;

  constructor(to: string) {
    super("it does not exist");
    this.to = to;
  }
}
