// Makes dist/ as the package ships it. npm runs this on `npm ci`, on `npm pack` and for an install from a git URL.
import { execSync } from "node:child_process";
import { rmSync } from "node:fs";
import { copyOnnxRuntime, LAMBDA_PLATFORM } from "./runtime.ts";

rmSync("dist", { recursive: true, force: true });
await import("./build.ts");
execSync("tsc -p tsconfig.package.json", { stdio: "inherit" });
// As a dependency it would run its install script on the user's machine, which a package cannot prevent.
copyOnnxRuntime("dist", [`${process.platform}/${process.arch}`, LAMBDA_PLATFORM]);
