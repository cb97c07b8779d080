// A project in a zip.

import {
  copyAgentFiles,
  detectAgents,
  differingPaths,
  FLEET_IDS,
  type PartialHost,
  type Plan,
  plan,
} from "cross-pollinate/web";
import type { Caution } from "../../protocol.ts";
import { isWithin, stepsTo } from "../paths.ts";
import { type Archive, readArchive } from "./archive.ts";
import { about, type Changes, type Disk, kindsIn, type Reading, readOnly } from "./disk.ts";
import { type Links, withLinks } from "./links.ts";
import { gitWith, type Repository, readRepository, withRepository } from "./repository.ts";
import { twinsIn } from "./twins.ts";

interface ZipView {
  links: Links;
  agents: string[];
  reading: Reading;
  copy: PartialHost;
}

interface Guess {
  twins: [string, string][];
  /** Shows the twins as links, if that makes a difference to the result. */
  linked?: ZipView;
}

const ZIP_AGAIN = "Zip the project with `zip -ry` or `git archive`, which keep links, or use the command line.";

/** `twinsAreCopies` is the user's word that identical files in the zip are no links in the project. */
export async function openZip(zip: Blob, fileName: string, twinsAreCopies: boolean): Promise<Disk> {
  const archive = await readArchive(zip);
  const { commit, entries } = archive;
  const repository = await readRepository(archive.files);
  const keepsLinks = commit !== undefined || archive.links.size > 0;
  const links = keepsLinks ? archive.links : (repository?.links ?? archive.links);
  let { files } = archive;
  if (repository) files = withRepository(files, repository);
  else if (commit) {
    const tracked = [...entries.keys(), ...links.keys()].map((path) => ({ path, isSkipped: false }));
    files = { ...files, git: await gitWith(files, tracked) };
  }

  const detected = await detectAgents(readOnly(withLinks(files, links))).catch(() => []);
  const plain = await viewOf(files, links, [...new Set([...FLEET_IDS, ...detected.map(({ id }) => id)])]);
  const { twins, linked }: Guess =
    keepsLinks || twinsAreCopies ? { twins: [] } : await guessLinks({ ...archive, files, links }, plain, repository);
  let view = linked ?? plain;
  const followedLinks = linked && twins;

  const isTwin = (path: string): boolean => twins.flat().some((twin) => isWithin(twin, path));
  return {
    name: archive.name ?? fileName.replace(/\.zip$/i, ""),
    async copy(agents) {
      if (agents.some((id) => !view.agents.includes(id))) view = await viewOf(files, view.links, agents);
      return view.copy;
    },
    kindsOf: kindsIn(view.reading),
    canReplaceAll: archive.hasModes && twins.length === 0,
    followedLinks,
    cautions: (changes) => [
      ...(followedLinks ? [followed(followedLinks)] : mayBeLinks(changes, isTwin)),
      ...(repository?.cautions(changes) ?? []),
      ...missingFrom(archive, changes, keepsLinks),
    ],
  };
}

async function viewOf(files: Reading, links: Links, agents: string[]): Promise<ZipView> {
  const reading = withLinks(files, links);
  return { links, agents, reading, copy: await copyAgentFiles(readOnly(reading), agents) };
}

/** Finds what may have been links. */
async function guessLinks(archive: Archive, plain: ZipView, repository: Repository | null): Promise<Guess> {
  const { files, links } = archive;
  const agentFiles = new Set(plain.copy.entries().map(([path]) => path));
  const isRegular = (path: string): boolean => repository?.modes.has(path) ?? false;
  const isBehindLink = (path: string): boolean => stepsTo(path).some((step) => links.has(step));
  if ((await twinsIn(archive, { agentFiles, isRegular, isExplained: isBehindLink })).length === 0) return { twins: [] };

  const asCopies = await trialPlan(plain);
  const targets = asCopies?.definitions.flatMap((definition) => definition.targets) ?? [];
  const generated = new Set(targets.flatMap(({ path, part }) => (part === null ? path : [])));
  const isExplained = (path: string): boolean => isBehindLink(path) || generated.has(path);
  const twins = await twinsIn(archive, { agentFiles, isRegular, isExplained });
  if (twins.length === 0) return { twins };
  const guessed: Links = new Map(twins.map(([link, end]) => [link, async () => end]));
  const linked = await viewOf(files, new Map([...links, ...guessed]), plain.agents);
  return agree(asCopies, await trialPlan(linked)) ? { twins } : { twins, linked };
}

/** Null if the run cannot proceed, which the page then shows. */
function trialPlan({ copy, agents }: ZipView): Promise<Plan | null> {
  return plan(copy, { harness: agents.join(",") }).catch(() => null);
}

function agree(some: Plan | null, other: Plan | null): boolean {
  if (some === null || other === null) return false;
  return some.conflicts.length === other.conflicts.length && differingPaths(some.edits, other.edits).length === 0;
}

function followed(pairs: [string, string][]): Caution {
  return {
    label: "Links were followed",
    message: `The zip holds these as copies, so it does not tell which is the link, or whether either is. ${ZIP_AGAIN} If none is a link, open the zip again and press “They are real copies”.`,
    paths: pairs.map(([link, end]) => `${link} = ${end}`),
    applies: "zip",
    stops: true,
  };
}

function mayBeLinks({ files }: Changes, isTwin: (path: string) => boolean): Caution[] {
  return about(files.map(({ path }) => path).filter(isTwin), {
    label: "Links",
    message: `Each of these has a twin in the zip, so it may be a link, or the end of one. ${ZIP_AGAIN}`,
    applies: "zip",
    unless: "They are real copies",
  });
}

function missingFrom({ commit, hasModes }: Archive, { plan, files }: Changes, keepsLinks: boolean): Caution[] {
  if (commit !== undefined) {
    const created = files.filter(({ path, change }) => change === "created" && plan.ignored.includes(path));
    const message = `The zip that you opened is commit \`${commit.slice(0, 7)}\`. Unpack only where that is checked out, and \`git status\` is clean.`;
    return [
      { label: "One commit", message, paths: [], applies: "zip" },
      ...about(
        created.map(({ path }) => path),
        {
          label: "Ignored by git",
          message: "The zip would not show these if you had them, and unpacking would replace yours.",
          applies: "zip",
          unless: "I have none of these files",
        },
      ),
    ];
  }
  const unknown = [
    "what changed after it was made",
    ...(keepsLinks ? [] : ["links that lead out of the project or to nothing"]),
    ...(hasModes ? [] : ["which files are executable or private"]),
  ];
  const message = `The zip that you opened does not show ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(unknown)}.`;
  return [{ label: "Not known here", message, paths: [], applies: "zip" }];
}
