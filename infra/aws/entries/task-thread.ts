import { threadHandler } from "../../../functions/worker/thread.ts";
import { awsServices } from "../services.ts";

export default threadHandler(awsServices());
