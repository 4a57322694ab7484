# With changesets on main, opens a pull request that versions the packages. Without, publishes
# the versions that npm lacks.
name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: write
  pull-requests: write

jobs:
  release:
    if: vars.RELEASE == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 35
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v6
        with:
          node-version: 26
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
      - run: npm run test:all
      - name: Let npm read its token from the environment
        run: npm config set "$(npm config get registry | cut -f2- -d:):_authToken" "\${NPM_TOKEN}"
      - uses: changesets/action@v2
        with:
          version-script: npm run release:version
          publish-script: npm run release:publish
          pr-title: Version the packages
          commit-message: Version the packages
          github-token: ${{ secrets.GITHUB_TOKEN }}
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
