# Lands a cloud agent's branch while no other clone is on, if it changes only memory and passes every gate.
name: memtend land

on:
  push:
    branches: ["claude/**"]
  workflow_dispatch:

permissions: {}

# Each run lands every branch that is waiting.
concurrency:
  group: memtend-land
  cancel-in-progress: false

jobs:
  land:
    name: Land the side branches
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write # to push to the default branch
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch }}
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/REPO@0000000000000000000000000000000000000000
        with:
          mode: land
