import { Duration } from "aws-cdk-lib";
import type { HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import { type Metric, TreatMissingData } from "aws-cdk-lib/aws-cloudwatch";
import { SnsAction } from "aws-cdk-lib/aws-cloudwatch-actions";
import { PolicyStatement, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import { Topic } from "aws-cdk-lib/aws-sns";
import { EmailSubscription } from "aws-cdk-lib/aws-sns-subscriptions";
import type { IQueue } from "aws-cdk-lib/aws-sqs";
import type { Construct } from "constructs";

interface Watched {
  gateway: HttpApi;
  api: IFunction;
  worker: IFunction;
  schedule: IFunction;
  tasks: IQueue;
  deadLetters: IQueue;
}

export function addAlarms(scope: Construct, watched: Watched, email: string): Topic {
  const { gateway, api, worker, schedule, tasks, deadLetters } = watched;
  const topic = new Topic(scope, "Alarms", { enforceSSL: true });
  // A topic with a policy of its own loses the default one, which is what lets alarms publish.
  topic.addToResourcePolicy(
    new PolicyStatement({
      principals: [new ServicePrincipal("cloudwatch.amazonaws.com")],
      actions: ["sns:Publish"],
      resources: [topic.topicArn],
      conditions: { StringEquals: { "aws:SourceAccount": topic.env.account } },
    }),
  );
  if (email) topic.addSubscription(new EmailSubscription(email));

  const alarm = (id: string, metric: Metric, threshold: number, alarmDescription: string): void =>
    metric
      .with({ period: Duration.minutes(5) })
      .createAlarm(scope, id, {
        threshold,
        alarmDescription,
        evaluationPeriods: 1,
        treatMissingData: TreatMissingData.NOT_BREACHING,
      })
      .addAlarmAction(new SnsAction(topic));
  alarm("ApiFails", gateway.metricServerError({ statistic: "Sum" }), 1, "The API answered 5xx. Its log has the cause.");
  alarm("ApiThrottled", api.metricThrottles(), 1, "Raise the account's quota of concurrent Lambda executions.");
  alarm(
    "WorkersThrottled",
    worker.metricThrottles(),
    1,
    "Tasks are delayed: raise the quota of concurrent Lambda executions, or lower `workers`.",
  );
  alarm("ScheduleFails", schedule.metricErrors(), 1, "A nightly run or a weekly training could not start.");
  alarm(
    "TasksWait",
    tasks.metricApproximateAgeOfOldestMessage(),
    3600,
    "A task has waited an hour: read the worker's log for an outage, or raise `workers`.",
  );
  // The dead-letter queue is emptied at once, and a message that is moved there does not count as sent.
  alarm(
    "TasksDie",
    deadLetters.metricNumberOfMessagesReceived(),
    1,
    "A task could not be run for days, and its job has failed.",
  );
  return topic;
}
