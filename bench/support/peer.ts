import { execFileSync } from "node:child_process";

/** Runs a script of bench/peers in the Python that $PYTHON names, by default Debian's, with JSON in and out. */
export function runPeer<Output>(
  script: string,
  input?: unknown,
  python = process.env.PYTHON ?? "/usr/bin/python3",
): Output {
  return JSON.parse(
    execFileSync(python, [`bench/peers/${script}`], { input: JSON.stringify(input ?? {}), encoding: "utf8" }),
  );
}
