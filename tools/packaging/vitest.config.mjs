// Every test installs from npm, so a slow registry or a cold cache must not fail it.
export default { test: { testTimeout: 600_000, hookTimeout: 600_000, maxWorkers: 2 } };
