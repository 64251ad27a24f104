# Each hook reads the whole tree from git: the commit that deletes a file rarely touches what links to it.
# `verbose` lets warnings through, which pre-commit hides when a hook passes.

- id: memtend
  name: memtend
  description: Every commit check, in one process.
  entry: memtend hook pre-commit
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: memtend-references
  name: memtend references
  description: Links, paths and imports that lead nowhere, and notes that no index leads to.
  entry: memtend hook pre-commit --select broken-reference,unindexed-note,map-drift
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: memtend-episodes
  name: memtend episodes
  description: Records that do not parse, that break their schema, or that were lost or reworded.
  entry: memtend hook pre-commit --select syntax,schema,append-only
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: memtend-fields
  name: memtend fields
  description: Notes and entries that lack their agent, date or other required field.
  entry: memtend hook pre-commit --select required-fields
  args: [--require, "agent,date"]
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: memtend-budgets
  name: memtend budgets
  description: Files and start-up reading over their budgets, and memory that an agent cuts off.
  entry: memtend hook pre-commit --select size-budget,load-limit
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: memtend-facts
  name: memtend facts
  description: Facts that are lost, doubled, garbled or misdated.
  entry: memtend hook pre-commit --select lost-memory,duplicate,damaged-text,odd-date
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: memtend-secrets
  name: memtend secrets
  description: Credentials, private files, personal ids and invisible text.
  entry: memtend hook pre-commit --select credential,private-file,personal-data,invisible-text
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: memtend-push
  name: memtend push
  description: A public remote, leaks in the commits that are sent, and every check on the tip.
  entry: memtend hook pre-push
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-push]
  minimum_pre_commit_version: 3.2.0

- id: memtend-private
  name: memtend private
  description: A remote that anyone can read.
  entry: memtend hook pre-push --select public-repo
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-push]
  minimum_pre_commit_version: 3.2.0
