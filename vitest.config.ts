import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // These need moto and Chromium; `npm run test:aws` and `npm run test:browser` run them.
    exclude: ["test/aws/**", "test/browser/**"],
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    env: { AWS_EC2_METADATA_DISABLED: "true" },
  },
});
