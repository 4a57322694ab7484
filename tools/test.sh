#!/usr/bin/env bash
# `npm test`: installs the dependencies and programs, then builds, tests and lints every project.
set -euo pipefail

# The system's package manager runs beside the steps that need none of its programs.
node tools/setup-programs.mjs ffmpeg redis-server chromium mediamtx &
programs_pid=$!
npm run setup
# `build` checks the types of everything but the browser code.
nx run-many -t build
tsc -p apps/demo-server/web
wait "$programs_pid"

nx run-many -t test --output-style=static

# The install test uses one core, so linting runs beside it. One ESLint process checks all projects,
# since it takes longer to start than to check one of them.
(eslint . && prettier --check .) &
lint_pid=$!
vitest run --root tools/packaging
wait "$lint_pid"
