#!/usr/bin/env bash
# Installs @tensorflow/tfjs-node-gpu in this checkout, built against conda-forge's libtensorflow, and
# runs the engine tests on it. For Linux, with micromamba and a C++ compiler. `npm ci` removes it again.
set -euo pipefail
cd "$(dirname "$0")/.."

library="${1:-${XDG_CACHE_HOME:-$HOME/.cache}/fewlabel/libtensorflow}"
[ -d "$library" ] ||
  micromamba create --yes --quiet --prefix "$library" --override-channels --channel conda-forge \
    "libtensorflow=2.19*=${TENSORFLOW_BUILD:-cpu}*"

# The package's own install script would download an old libtensorflow that needs CUDA 11.2.
npm install --no-save --ignore-scripts @tensorflow/tfjs-node-gpu@4.22
(
  cd node_modules/@tensorflow/tfjs-node-gpu
  mkdir -p deps
  ln -sfn "$library/include" deps/include
  ln -sfn "$library/lib" deps/lib
  npx node-pre-gyp install --build-from-source
)

LD_LIBRARY_PATH="$library/lib" npx nx run @fewlabel/nn-runtime:test --skip-nx-cache
echo "For --engine tensorflow, set LD_LIBRARY_PATH=$library/lib"
