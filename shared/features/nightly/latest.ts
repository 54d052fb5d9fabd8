// Which of a date's markets its night is made from.
import { dateOf, hasTime, instantOf } from "../../core/tables/iso-dates.ts";

/** A market from this hour on may be the same close as one with a bare date, and so its correction. */
const EARLIEST_CLOSE = "16:00";

export const isAtClose = (asOf: string): boolean => !hasTime(asOf) || asOf >= `${dateOf(asOf)}T${EARLIEST_CLOSE}`;

/** Whether a market replaces one of the same date that was sent before it. The later one wins, and a bare date is the close. */
export function supersedes(sent: string, held: string): boolean {
  return hasTime(sent) && hasTime(held) ? instantOf(sent) >= instantOf(held) : isAtClose(sent);
}
