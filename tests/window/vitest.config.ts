// Tests of the real window. Each has a display of its own and often leaves a core idle, so two files run at once.
import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === "pictures" ? "pictures.ts" : "*.test.ts"],
    maxWorkers: 2,
    testTimeout: 300_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
}));
