// `npm run tools -- NAME...`: installs those tools, and locks any whose versions have changed in the table.

import { main, ScriptError } from "./lib/commands.mjs";
import { install } from "./tools/install.mjs";
import { TOOLS } from "./tools/table.mjs";

await main(() => {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : [""]) {
    if (!Object.hasOwn(TOOLS, name)) throw new ScriptError(`name some of: ${Object.keys(TOOLS).join(", ")}`);
    console.log(install(/** @type {keyof typeof TOOLS} */ (name)));
  }
});
