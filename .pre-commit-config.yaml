# `pre-commit install` sets up both hooks. The first uses the tools that `bash build.sh -u` installs in .venv.
default_install_hook_types: [pre-commit, pre-push]
default_stages: [pre-commit]
repos:
  - repo: local
    hooks:
      - id: clang-format
        name: C++ format
        language: system
        entry: .venv/bin/clang-format -i
        files: \.(cpp|h)$
      - id: ruff-check
        name: Python lint
        language: system
        entry: .venv/bin/ruff check --fix
        types: [python]
      - id: ruff-format
        name: Python format
        language: system
        entry: .venv/bin/ruff format
        types: [python]
      - id: gate
        name: The merge gate
        language: system
        entry: bash build.sh --check
        pass_filenames: false
        always_run: true
        stages: [pre-push]
