name: ci

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  schedule:
    - cron: '17 2 * * *'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 240
    env:
      NIGHTLY: ${{ github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' }}
    steps:
      - uses: actions/checkout@v4
      # The sanitizers of clang 14 cannot start under the runner's wider address randomisation.
      - run: sudo sysctl vm.mmap_rnd_bits=28
      # Debian has no CUDA, so the image has a conda client: without one, the CUDA tests are skipped.
      # The tests of the archives make namespaces, which an ordinary container may not.
      - name: .ci/run on Debian 12
        run: >-
          docker run --rm --init --privileged --volume "$PWD:/devcheck" --workdir /devcheck
          --env GIT_CONFIG_COUNT=1 --env GIT_CONFIG_KEY_0=safe.directory
          --env GIT_CONFIG_VALUE_0=/devcheck
          --user root --entrypoint '' mambaorg/micromamba:2.3.2-debian12
          .ci/run ${{ env.NIGHTLY == 'true' && '--nightly' || '' }}
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: fuzz-findings
          path: |
            fuzz-out/*/*/found
            fuzz-out/*/*/shrunk
            fuzz-out/*/*/log

  release:
    if: github.ref_type == 'tag'
    needs: check
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - name: ./dev package on Debian 12
        run: >-
          docker run --rm --init --volume "$PWD:/devcheck" --workdir /devcheck
          --env SOURCE_DATE_EPOCH="$(git log -1 --format=%ct)"
          --user root --entrypoint '' mambaorg/micromamba:2.3.2-debian12
          ./dev package release
      # A tag that is not the version matches no file, and so fails.
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes '' release/devcheck-"${GITHUB_REF_NAME#v}"-*
        env:
          GH_TOKEN: ${{ github.token }}
