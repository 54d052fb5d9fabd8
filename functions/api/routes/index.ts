import type { Route } from "../route.ts";
import { calibrationRoutes } from "./calibrations.ts";
import { jobRoutes } from "./jobs.ts";
import { pageRoutes } from "./pages.ts";
import { priceRoutes } from "./prices.ts";
import { serviceRoutes } from "./service.ts";

export const ROUTES: readonly Route[] = [
  ...serviceRoutes,
  ...calibrationRoutes,
  ...priceRoutes,
  ...jobRoutes,
  ...pageRoutes,
];
