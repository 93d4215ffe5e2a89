import { defineConfig } from "vitest/config";

const shared = { setupFiles: "tests/support/setup.ts", testTimeout: 120_000, hookTimeout: 180_000 };

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    globalSetup: "tests/support/global-setup.ts",
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        test: { ...shared, name: "standalone", include: ["tests/{engine,installation}/*.test.ts"] },
      },
      // These are pure, so they can share one load of the modules.
      { extends: true, test: { ...shared, name: "units", include: ["lib/**/*.test.ts"], isolate: false } },
      // What tests an installation runs again, on PostgreSQL.
      {
        extends: true,
        test: {
          ...shared,
          name: "servers",
          include: ["tests/{installation,servers}/*.test.ts"],
          env: { TEST_DATABASE: "postgres" },
          // The kill tests take every core.
          fileParallelism: false,
        },
      },
      { extends: true, test: { ...shared, name: "package", include: ["tests/package/*.test.ts"] } },
      // These share one emulator, and each empties it.
      {
        extends: true,
        test: { ...shared, name: "emulator", include: ["tests/emulator/*.test.ts"], fileParallelism: false },
      },
    ],
  },
});
