repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff, mypy and import-linter
        entry: make lint
        language: system
        files: \.(py|toml)$
        pass_filenames: false
      - id: manual
        name: the manual's links
        entry: make links
        language: system
        always_run: true
        pass_filenames: false
