export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function isWithin(folder: string, path: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}

/** `a`, `a/b` and `a/b/c`. */
export function stepsTo(path: string): string[] {
  return path.split("/").map((_, at, names) => names.slice(0, at + 1).join("/"));
}

/** What a package manager installed, and would replace. */
export function isInstalled(path: string): boolean {
  return path.split("/").includes("node_modules");
}

/** One run's folder in the archive, which is named by a hash of what it holds, or a path in that. */
export function isArchived(path: string): boolean {
  return /^\.lisa\/archive\/[0-9a-f]+(\/|$)/.test(path);
}
