// Nx forces color, and Node then warns on standard error wherever NO_COLOR is set.
export default {
  test: {
    env: { FORCE_COLOR: '0' },
    // The test files of a worker share their imports and one browser.
    isolate: false,
    testTimeout: 240_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
};
