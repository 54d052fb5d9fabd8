import { Command, Option } from "commander";
import { DEFAULT_DATA_FOLDER } from "../infra/local/data-folder.ts";
import { InputError } from "../shared/errors.ts";
import type * as Keys from "../shared/platform/access/api-keys.ts";
import { DEFAULT_DESK } from "../shared/platform/storage/desk-store.ts";
import type { ObjectStore } from "../shared/platform/storage/object-store.ts";
import { EXIT, Failure, warningLine } from "./failure.ts";
import { dataOption } from "./options.ts";
import { show } from "./service-command.ts";

type Place = { data?: string; bucket?: string };

/** A flag wins over the other place's environment variable. */
function chooseOnePlace(command: Command): void {
  const [data, bucket] = ["data", "bucket"].map((name) => command.getOptionValueSource(name));
  if (data && data === bucket)
    throw new Failure("Both a folder and a bucket are named: give one of --data and --bucket", EXIT.usage);
  if (data === "cli") command.setOptionValue("bucket", undefined);
}

function keyCommand(name: string, description: string): Command {
  const bucket = new Option("--bucket <name>", "the bucket of a deployment on AWS, in place of a folder");
  return keysCommand
    .command(name)
    .description(description)
    .addOption(dataOption())
    .addOption(bucket.env("SMILEFIT_BUCKET"))
    .hook("preAction", chooseOnePlace);
}

async function withStore<Result>(
  { bucket, data = DEFAULT_DATA_FOLDER }: Place,
  use: (keys: typeof Keys, store: ObjectStore) => Promise<Result>,
): Promise<Result> {
  try {
    return await use(
      await import("../shared/platform/access/api-keys.ts"),
      bucket
        ? (await import("../infra/aws/clients.ts")).bucketStore(bucket)
        : (await import("../infra/local/services.ts")).localServices(data).commonStore,
    );
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { message, name } = error as Error;
    throw new Failure(`${bucket ?? data} cannot be used: ${message || name}`, EXIT.failed);
  }
}

export const keysCommand = new Command("keys").description("make, list and revoke API keys").exitOverride();

keyCommand("create", "make a key, and print it this once")
  .option("--desk <name>", "whose markets, calibrations, jobs and schedules it sees", DEFAULT_DESK)
  .option("--admin", "let it also train networks and roll them back")
  .action(async (options: Place & { desk: string; admin?: boolean }) => {
    const { id, desk, text } = await withStore(options, (keys, store) =>
      keys.createKey(store, options.desk, options.admin),
    );
    console.log(text);
    console.error(`That is key ${id} of the desk ${desk}. Only its hash is stored, so it cannot be shown again.`);
  });

keyCommand("list", "list the keys, without their secrets")
  .option("--json", "print JSON instead of a table")
  .action(async (options: Place & { json?: boolean }) => {
    const page = await withStore(options, (keys, store) => keys.listKeys(store));
    const rows = page.data.map((key) => [
      key.id,
      key.desk,
      key.admin ? "yes" : "no",
      key.createdAt,
      key.revokedAt ?? "",
    ]);
    await show(page, options, [
      { head: ["Id", "Desk", "Admin", "Created", "Revoked"], rows },
      ...(page.warnings ?? []).map(warningLine),
    ]);
  });

keyCommand("revoke", "refuse a key from now on; its desk's data stays")
  .argument("<id>", "the key's id, or the key itself")
  .action(async (idOrText: string, place: Place) => {
    const { id, desk } = await withStore(place, (keys, store) => keys.revokeKey(store, idOrText));
    console.log(`Key ${id} of the desk ${desk} is revoked.`);
  });
