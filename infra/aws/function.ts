import { Duration, RemovalPolicy, Validations } from "aws-cdk-lib";
import { Effect, PolicyStatement, Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import {
  Architecture,
  type Code,
  Function as Lambda,
  LoggingFormat,
  RecursiveLoop,
  Runtime,
} from "aws-cdk-lib/aws-lambda";
import { LogGroup, RetentionDays } from "aws-cdk-lib/aws-logs";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import type { IQueue } from "aws-cdk-lib/aws-sqs";
import type { Construct } from "constructs";

/** One whole vCPU. The handlers use one thread, so more would buy nothing. */
const MEMORY_MB = 1769;

export interface FunctionProps {
  code: Code;
  handler: string;
  timeoutSeconds: number;
  bucket: IBucket;
  /** Patterns of keys. A `never` wins over the others. */
  objects: Partial<Record<"read" | "write" | "delete" | "neverRead" | "neverWrite", string[]>>;
  /** Where it may send tasks. */
  queue?: IQueue;
  recursiveLoop?: RecursiveLoop;
}

const OBJECT_RULES = {
  read: [Effect.ALLOW, "s3:GetObject"],
  write: [Effect.ALLOW, "s3:PutObject"],
  delete: [Effect.ALLOW, "s3:DeleteObject"],
  neverRead: [Effect.DENY, "s3:GetObject"],
  neverWrite: [Effect.DENY, "s3:PutObject"],
} as const;

export function logGroup(scope: Construct, id: string): LogGroup {
  return new LogGroup(scope, id, { retention: RetentionDays.THREE_MONTHS, removalPolicy: RemovalPolicy.DESTROY });
}

/** A function with a log and a role of its own. */
export function addFunction(scope: Construct, id: string, props: FunctionProps): Lambda {
  const { code, handler, timeoutSeconds, bucket, objects, queue, recursiveLoop = RecursiveLoop.TERMINATE } = props;
  const logs = logGroup(scope, `${id}Logs`);
  const role = new Role(scope, `${id}Role`, { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });
  const permit = (action: string, resources: string[], effect = Effect.ALLOW): unknown =>
    role.addToPolicy(new PolicyStatement({ effect, actions: [action], resources }));

  logs.grantWrite(role);
  // Without it, S3 answers 403 for a missing key.
  permit("s3:ListBucket", [bucket.bucketArn]);
  for (const [rule, patterns] of Object.entries(objects)) {
    const [effect, action] = OBJECT_RULES[rule as keyof typeof OBJECT_RULES];
    permit(
      action,
      patterns.map((pattern) => bucket.arnForObjects(pattern)),
      effect,
    );
  }
  if (queue) permit("sqs:SendMessage", [queue.queueArn]);
  Validations.of(role).acknowledge({
    id: "AwsSolutions-IAM5",
    reason: "The wildcards are patterns of keys in the stack's own bucket, whose objects are named at run time.",
  });

  const lambda = new Lambda(scope, id, {
    code,
    handler,
    role,
    recursiveLoop,
    runtime: Runtime.NODEJS_24_X,
    architecture: Architecture.X86_64,
    memorySize: MEMORY_MB,
    timeout: Duration.seconds(timeoutSeconds),
    logGroup: logs,
    loggingFormat: LoggingFormat.JSON,
    environment: { SMILEFIT_BUCKET: bucket.bucketName, ...(queue && { SMILEFIT_QUEUE_URL: queue.queueUrl }) },
  });
  Validations.of(lambda).acknowledge({
    id: "AwsSolutions-L1",
    reason: "Node 24 is the version that the bundle is tested on.",
  });
  return lambda;
}
