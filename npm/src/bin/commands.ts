/** What the bin has beyond the drop-in's flags. */
export const COMMAND_NAMES = ["init", "explain", "eject", "preview", "lore", "workspace"];

export const COMMANDS_HELP = `

Other commands, each with its own --help:
  init                    find the agents in use and write .lisa.config.json
  explain PATH|ID         say where a file comes from, who reads it and what is lost
  eject [ROOT]            remove all that was generated, or hand it over
  preview [DIR]           show the project in a browser
  lore                    project memory, and the gateway
  workspace               a folder for each project on each device, with shared files`;
