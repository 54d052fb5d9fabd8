import { Command, CommanderError } from "commander";
import manifest from "../package.json" with { type: "json" };
import { InputError } from "../shared/errors.ts";
import { Outage } from "../shared/platform/storage/outage.ts";
import { backfillCommand } from "./backfill.ts";
import { calibrateCommand } from "./calibrate.ts";
import { compareCommand } from "./compare.ts";
import { cubeCommand } from "./cube.ts";
import { uploadCommand } from "./datasets.ts";
import { discoverCommand, predictCommand } from "./discover.ts";
import { answersTo, EXIT, Failure, printable } from "./failure.ts";
import { keysCommand } from "./keys.ts";
import { marksCommand } from "./marks.ts";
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
    "\nExit codes: 0 done, 1 input was refused or skipped, 2 wrong usage, 3 the service failed or is out of reach, 130 interrupted.",
  )
  .exitOverride();

// Each command imports what it needs only when it runs, so that none slows the start of another.
for (const command of [
  calibrateCommand,
  compareCommand,
  marksCommand,
  cubeCommand,
  priceCommand,
  discoverCommand,
  predictCommand,
  uploadCommand,
  serveCommand,
  workerCommand,
  keysCommand,
  ...resultCommands,
  ...nightlyCommands,
  backfillCommand,
  ...surrogateCommands,
])
  program.addCommand(command.copyInheritedSettings(program));

process.stdout.on("error", ({ code, message }: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe early.
  if (code === "EPIPE") process.exit(0);
  console.error(`smilefit: The output could not be written: ${message}`);
  process.exit(EXIT.failed);
});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
  else if (error instanceof InputError || error instanceof Failure) {
    console.error(`smilefit: ${printable(error.message)}`);
    if (error instanceof InputError && error.code === "ambiguous-file") console.error(answersTo(error));
    process.exitCode = error instanceof Failure ? error.exitCode : EXIT.refused;
  } else {
    // A fault of the system, such as a full disk, is no bug and needs no stack trace.
    const isOfSystem = error instanceof Outage || (error as NodeJS.ErrnoException).syscall;
    console.error(isOfSystem ? `smilefit: ${printable((error as Error).message)}` : error);
    process.exitCode = EXIT.failed;
  }
});
