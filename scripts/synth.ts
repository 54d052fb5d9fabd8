// The CDK app. It runs by itself, with no account, and under `cdk deploy`, whose `-c` settings win over cdk.json.
import { readFileSync, rmSync } from "node:fs";
import { App, Validations } from "aws-cdk-lib";
import { AwsSolutionsChecks } from "cdk-nag";
import * as z from "zod";
import { smilefitStack } from "../infra/aws/stack.ts";
import { checkedTimeZone } from "../infra/local/timetable.ts";
import { parse } from "../shared/platform/requests/parse.ts";
import { bundleFunctions } from "./bundle.ts";

const BUNDLE = ".cache/lambda";
const SettingsSchema = z.object({
  stackName: z.string(),
  timeZone: z.string().transform((name) => checkedTimeZone(name)),
  // The range that Lambda allows for a queue's maximum concurrency.
  workers: z.coerce.number().int().min(2).max(1000),
  requestsPerSecond: z.coerce.number().int().min(1),
  alarmEmail: z.email().or(z.literal("")),
});

// Under the CDK's command the folder holds its lock.
if (!process.env.CDK_OUTDIR) rmSync("cdk.out", { recursive: true, force: true });
const app = new App({
  outdir: process.env.CDK_OUTDIR ?? "cdk.out",
  context: JSON.parse(readFileSync("cdk.json", "utf8")).context,
});
const settings = parse(SettingsSchema, app.node.getAllContext());
await bundleFunctions(BUNDLE);
smilefitStack(app, BUNDLE, settings);
Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
app.synth();
