import { createApp } from "../../functions/api/app.ts";
import { memoryServices } from "./jobs.ts";

/** The API in-process, on a store in memory. */
export function testApi(services = memoryServices(), gate = undefined, commonHeaders = {}) {
  const app = createApp(services, gate);
  async function send(method, path, body, headers = {}) {
    const payload =
      body === undefined || typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body);
    const response = await app.request(path, {
      method,
      body: payload,
      headers: { "content-type": "application/json", ...commonHeaders, ...headers },
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  }
  async function call(method, path, body) {
    const reply = await send(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path} gave ${reply.status}: ${reply.text}`);
    return reply.body;
  }
  return { services, send, get: (path) => call("GET", path), post: (path, body) => call("POST", path, body), call };
}
