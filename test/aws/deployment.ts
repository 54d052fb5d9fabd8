// The synthesised stack on moto: its bundle, outside the checkout, with the template's handlers, settings and roles.
import { execSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DeleteMessageCommand, ReceiveMessageCommand } from "@aws-sdk/client-sqs";
import { startFunction } from "../../bench/support/lambda.ts";
import { createBucket, createQueue, sqs } from "./resources.ts";
import { queueArn, startProxy } from "./roles.ts";

export async function deploy() {
  execSync("npx tsx scripts/synth.ts", { stdio: "inherit" });
  const { Resources } = JSON.parse(readFileSync("cdk.out/Smilefit.template.json", "utf8"));
  const ofType = (type) =>
    Object.entries(Resources)
      .filter(([, { Type }]) => Type === `AWS::${type}`)
      .map(([id, resource]) => ({ id, ...resource, ...resource.Properties }));

  const [bucket, refs, arns] = [await createBucket(), {}, {}];
  for (const { id } of ofType("S3::Bucket")) [refs[id], arns[id]] = [bucket, `arn:aws:s3:::${bucket}`];
  for (const { id } of ofType("SQS::Queue")) {
    refs[id] = await createQueue();
    arns[id] = queueArn(refs[id]);
  }
  const resolve = (part) =>
    JSON.parse(JSON.stringify(part), (_, value) => {
      if (value?.Ref) return refs[value.Ref] ?? value.Ref;
      if (value?.["Fn::GetAtt"]) return arns[value["Fn::GetAtt"][0]] ?? value["Fn::GetAtt"][0];
      return value?.["Fn::Join"]?.[1].join(value["Fn::Join"][0]) ?? value;
    });
  const resources = (type) => resolve(ofType(type));

  const specs = resources("Lambda::Function");
  const statementsOf = (id) =>
    resources("IAM::Policy")
      .filter(({ Roles }) => Roles.includes(specs.find((spec) => spec.id === id).Role))
      .flatMap(({ PolicyDocument }) => PolicyDocument.Statement);
  const statements = Object.fromEntries(specs.map(({ id }) => [id, statementsOf(id)]));
  const proxy = await startProxy((id) => statements[id]);

  const folder = mkdtempSync(join(tmpdir(), "smilefit-"));
  const functions = specs.map((spec) => {
    const code = join(folder, spec.Code.S3Key);
    cpSync(`cdk.out/asset.${spec.Code.S3Key.replace(".zip", "")}`, code, { recursive: true, force: false });
    const env = { ...spec.Environment.Variables, AWS_ACCESS_KEY_ID: spec.id, AWS_ENDPOINT_URL: proxy.url };
    return { ...spec, code, statements: statements[spec.id], ...startFunction(code, spec.Handler, env) };
  });
  const byId = (id) => functions.find((candidate) => candidate.id === id);
  const sources = resources("Lambda::EventSourceMapping").map(({ EventSourceArn, FunctionName }) => ({
    url: refs[Object.keys(arns).find((id) => arns[id] === EventSourceArn)],
    arn: EventSourceArn,
    target: byId(FunctionName),
  }));

  /** Does the work of Lambda's poller until a queue is empty, and gives the number of messages. */
  async function drain({ url: QueueUrl, arn, target }) {
    for (let count = 0; ; count++) {
      const { Messages: [message] = [] } = await sqs.send(
        new ReceiveMessageCommand({ QueueUrl, MessageSystemAttributeNames: ["All"] }),
      );
      if (!message) return count;
      const { MessageId: messageId, Body: body, Attributes: attributes, ReceiptHandle } = message;
      const { reply } = await target.invoke({
        Records: [{ messageId, body, attributes, eventSource: "aws:sqs", eventSourceARN: arn }],
      });
      if (reply.batchItemFailures.length > 0) throw new Error(`A task failed:\n${target.log().slice(-3000)}`);
      await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));
    }
  }

  /** Sends a schedule's own input to its target, as EventBridge Scheduler would at that time. */
  async function fire(task, time) {
    const { Arn, Input } = resources("Scheduler::Schedule").find(({ id }) => id.startsWith(task)).Target;
    return (await byId(Arn).invoke(JSON.parse(Input.replace("<aws.scheduler.scheduled-time>", time)))).reply;
  }

  async function stop() {
    await Promise.all(functions.map((running) => running.stop()));
    proxy.close();
    rmSync(folder, { recursive: true });
  }

  const api = byId(resources("ApiGatewayV2::Integration")[0].IntegrationUri);
  const [tasks, deadLetters] = ["worker.handler", "worker.deadLetters"].map((name) =>
    sources.find(({ target }) => target.Handler === name),
  );
  return { bucket, resources, functions, api, tasks, deadLetters, calls: proxy.calls, drain, fire, stop };
}
