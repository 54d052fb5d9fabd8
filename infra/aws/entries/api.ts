import { apiHandler } from "../../../functions/api/lambda.ts";
import { awsServices } from "../services.ts";

export const handler = apiHandler(awsServices());
