import type { Command } from "commander";
import type { SurrogateInfo, Training } from "../shared/features/learning/schemas.ts";
import type { Page } from "../shared/platform/requests/schemas.ts";
import { percent } from "../shared/views/format.ts";
import { warningLine } from "./failure.ts";
import { runThere } from "./follow.ts";
import { wholeNumber } from "./options.ts";
import { callService } from "./remote.ts";
import { type ServiceOptions, serviceCommand, show } from "./service-command.ts";

const SCORES = ["Excess, real days", "Excess, broad set"];

const train = serviceCommand("train", "retrain a model's network on the stored markets, and wait for the gate")
  .argument("<model>")
  .option("--budget <seconds>", "roughly the seconds of one core to spend", wholeNumber(1, 600))
  .option("--seed <number>", "fix the synthetic markets and batches", Number)
  .option("--exogenous <names...>", "variables of market.exogenous to try as inputs")
  .action(async (model: string, options: ServiceOptions & { budget?: number; seed?: number; exogenous?: string[] }) => {
    const { url, budget: budgetSeconds, seed, exogenous } = options;
    const training = await runThere<Training>(url, "trainings", { model, budgetSeconds, seed, exogenous });
    const rows = (["current", "candidate"] as const).map((role) => {
      const { version, score, broadScore } = training[role];
      return [role, version, percent(score, 2), percent(broadScore, 2)];
    });
    await show(training, options, [
      { head: ["", "Version", ...SCORES], rows },
      ...training.exogenous.map(
        ({ name, kept }) => `${name} ${kept ? "helps, and is kept" : "does not help, and is dropped"}.`,
      ),
      `${training.promoted ? "Promoted" : "Not promoted"}. ${training.verdict}.`,
    ]);
  });

const surrogates = serviceCommand("surrogates", "list the networks' versions").action(
  async (options: ServiceOptions) => {
    const page = await callService<Page<SurrogateInfo>>(options.url, "/v1/surrogates");
    const rows = page.data.map(({ version, live, origin, scores, health }) => {
      const state = [live && "live", ...(health?.reasons ?? [])].filter(Boolean).join(", ");
      return [version, origin, state, percent(scores.score, 2), percent(scores.broadScore, 2)];
    });
    await show(page, options, [
      { head: ["Version", "Origin", "State", ...SCORES], rows },
      ...(page.warnings ?? []).map(warningLine),
    ]);
  },
);

const rollback = serviceCommand("rollback", "put an earlier network live")
  .argument("<model>")
  .argument("[version]", "by default, the one that the live one replaced")
  .action(async (model: string, version: string | undefined, options: ServiceOptions) => {
    const live = await callService<SurrogateInfo>(options.url, "/v1/surrogates/rollback", { model, version });
    await show(live, options, [`${live.version} is live.`]);
  });

export const surrogateCommands: Command[] = [train, surrogates, rollback];
