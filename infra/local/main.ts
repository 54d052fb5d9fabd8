import { DEFAULT_DATA_FOLDER, DEFAULT_PORT, startServer } from "./server.ts";

const { PORT, SMILEFIT_DATA } = process.env;
const { url } = await startServer({
  port: Number(PORT ?? DEFAULT_PORT),
  dataFolder: SMILEFIT_DATA ?? DEFAULT_DATA_FOLDER,
});
console.log(`Smilefit is serving on ${url}`);
