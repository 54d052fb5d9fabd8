#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import manifest from "../package.json" with { type: "json" };
import { InputError } from "../shared/errors.ts";
import { calibrateCommand } from "./calibrate.ts";
import { compareCommand } from "./compare.ts";
import { EXIT, Failure, printable } from "./failure.ts";
import { keysCommand } from "./keys.ts";
import { nightlyCommands } from "./nightly.ts";
import { priceCommand } from "./price.ts";
import { resultCommands } from "./results.ts";
import { serveCommand } from "./serve.ts";
import { surrogateCommands } from "./surrogates.ts";
import { workerCommand } from "./worker.ts";

const program = new Command("smilefit")
  .description("Calibrate option-pricing models to option chains")
  .version(manifest.version)
  .showHelpAfterError("Add --help for the options.")
  .addHelpText(
    "after",
    "\nExit codes: 0 done, 1 input was refused or skipped, 2 wrong usage, 3 the service failed or is out of reach.",
  )
  .exitOverride();

// Each command imports what it needs only when it runs, so that none slows the start of another.
for (const command of [
  calibrateCommand,
  compareCommand,
  priceCommand,
  serveCommand,
  workerCommand,
  keysCommand,
  ...resultCommands,
  ...nightlyCommands,
  ...surrogateCommands,
])
  program.addCommand(command.copyInheritedSettings(program));

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : EXIT.failed));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
  else if (error instanceof InputError || error instanceof Failure) {
    console.error(`smilefit: ${printable(error.message)}`);
    if (error instanceof InputError && error.code === "ambiguous-file")
      console.error("Give a parameter by its option, such as --as-of, or as --set NAME=VALUE.");
    process.exitCode = error instanceof Failure ? error.exitCode : EXIT.refused;
  } else {
    console.error(error);
    process.exitCode = EXIT.failed;
  }
}
