import * as z from "zod";
import {
  SnapshotIdSchema,
  SnapshotListQuerySchema,
  SnapshotListSchema,
  SnapshotRequestSchema,
  SnapshotSchema,
} from "../../../shared/features/nightly/schemas.ts";
import { getSnapshot, listSnapshots, saveSnapshot } from "../../../shared/features/nightly/snapshots.ts";
import { parse } from "../../../shared/platform/requests/parse.ts";
import { marketRequest, readMarketRequest } from "../body.ts";
import { jsonReply, type Route } from "../route.ts";

const tags = ["Nightly"];

export const marketRoutes: Route[] = [
  {
    spec: {
      method: "post",
      path: "/v1/markets",
      operationId: "createMarket",
      summary: "Store a market for the nightly run",
      description: "It replaces a market of the same underlying and `asOf`.",
      tags,
      request: marketRequest(SnapshotRequestSchema),
      responses: { 201: jsonReply("The market is stored.", SnapshotSchema) },
    },
    async handle(context, services) {
      const snapshot = await saveSnapshot(await readMarketRequest(context, SnapshotRequestSchema), services);
      return context.json(snapshot, 201, { location: `/v1/markets/${snapshot.id}` });
    },
  },
  {
    spec: {
      method: "get",
      path: "/v1/markets",
      operationId: "listMarkets",
      summary: "List stored markets",
      description: "Latest `asOf` first.",
      tags,
      request: { query: SnapshotListQuerySchema },
      responses: { 200: jsonReply("A page of markets, without their quotes.", SnapshotListSchema) },
    },
    handle: async (context, { store }) =>
      context.json(await listSnapshots(store, parse(SnapshotListQuerySchema, context.req.query()))),
  },
  {
    spec: {
      method: "get",
      path: "/v1/markets/{id}",
      operationId: "getMarket",
      summary: "Read a stored market",
      description: "With its quotes, as they were read.",
      tags,
      request: { params: z.object({ id: SnapshotIdSchema }) },
      responses: { 200: jsonReply("The market.", SnapshotSchema) },
    },
    handle: async (context, { store }) => context.json(await getSnapshot(store, context.req.param("id") as string)),
  },
];
