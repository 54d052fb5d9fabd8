import type { Context } from "hono";
import { InputError } from "../../shared/errors.ts";
import { type ApiKey, keyFinder } from "../../shared/platform/access/api-keys.ts";
import { deskServices } from "../../shared/platform/access/desks.ts";
import type { Services } from "../../shared/platform/services.ts";
import type { Route } from "./route.ts";

export const MAX_RUNNING_JOBS = 100;

/** Gives a request the services of its caller's desk, or refuses it. */
export type Gate = (context: Context, route: Route) => Promise<Services>;

/** A revoked key is refused within `cacheMs`. `onKey` hears of each valid key that is shown. */
export function keyGate(services: Services, cacheMs: number, onKey?: (context: Context, key: ApiKey) => void): Gate {
  const find = keyFinder(services.commonStore, services.now, cacheMs);
  return async (context, { access }) => {
    const text = /^Bearer +(\S+)$/i.exec(context.req.header("authorization") ?? "")?.[1];
    if (!text) {
      throw new InputError(
        "unauthorized",
        "Send the header Authorization: Bearer KEY. `smilefit keys create` makes a key",
      );
    }
    const key = await find(text);
    if (!key) throw new InputError("unauthorized", "The key is unknown or revoked. `smilefit keys create` makes one");
    onKey?.(context, key);
    if (access === "admin" && !key.admin) {
      throw new InputError(
        "forbidden",
        "This changes what all of the desk's callers are served, so it needs a key made with --admin",
      );
    }
    return { maxRunningJobs: MAX_RUNNING_JOBS, ...deskServices(services, key.desk) };
  };
}
