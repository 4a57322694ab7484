export default {
  logLevel: 'warn',
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    license: { fileName: 'licenses.md' },
    rolldownOptions: { checks: { moduleLevelDirective: false, pluginTimings: false } },
    chunkSizeWarningLimit: 1000,
  },
};
