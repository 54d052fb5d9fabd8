/** The part of SQS's behaviour that the product relies on: each message arrives at least once, in any order. */
export interface Queue {
  /** If it throws, any of the messages may still have been sent. Groups get fair shares of the workers. */
  send(bodies: readonly string[], group: string): Promise<void>;
}

export interface Delivery {
  body: string;
  /** 1 the first time. It also counts deliveries that never reached a worker. */
  count: number;
  acknowledge(): Promise<void>;
  /** Gives the message back, to be delivered again after a pause. */
  retry(delaySeconds: number): Promise<void>;
}

/** The other end of a queue. */
export interface Inbox {
  /** Waits for a message. Undefined once `signal` is aborted. */
  receive(signal: AbortSignal): Promise<Delivery | undefined>;
}
