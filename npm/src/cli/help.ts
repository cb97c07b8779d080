export const HELP = `Usage: cross-pollinate [ROOT] [options]

Gives every coding agent in a project the skills, rules, subagents, commands, hooks,
MCP servers and instructions that were written for any one of them.
Nothing is written without --write. ROOT defaults to the nearest folder upward that has
.lisa.config.json or the lock; for the one-file script, to the current folder.

  --write                 apply the plan
  --dry-run               write nothing, even with --write
  --diff                  show the changes as a unified diff
  --check                 name each file that is not in order, and exit with 1 if there is one
  --staged                work on what git has staged: with --check for a hook, with --write to fix it
  --watch                 run again after each change; use with --write to keep the project in step
  --harness NAMES         the agents for this run: fleet, both, or a comma-separated list of
                          claude, codex, cursor, agy, copilot, opencode (the fleet), gemini,
                          windsurf, cline, continue, aider, vibe, kiro, roo, zed, amp, junie,
                          qwen, goose, droid, kilo
                          (default: from .lisa.config.json, or else claude)
  --json                  print the plan and the result as JSON
  --verbose               list every file and finding
  -h, --help              print this text
  --version               print the version

When a run stops at something (paths are relative to ROOT; what is replaced goes to .lisa/archive/):
  --resolve ID --keep AGENT [--merge]
                          make that side of a conflict the source; ID may hold *;
                          with no conflict, move the source to that agent;
                          --merge first moves over MCP servers that only the others have
  --resolve-equivalent    settle every conflict whose sides say the same
  --adopt PATH            carry an edit in a generated file back into its source
  --discard PATH          regenerate or remove an edited file
  --record ID --agent AGENT --path PATH
                          keep a translation that you wrote by hand
  --restore NAME          bring last copies back from the archive, as sources
  --repair-lock           after a merge or rebase, settle the conflicts in the lock and in
                          generated files; also rebuilds a corrupt or lost lock

Exit status: 0 finished (also with conflicts or edits), 1 could not proceed or --check failed,
2 wrong usage.`;
