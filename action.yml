name: memtend
description: Checks a repo of AI-agent memory, or keeps one Issue open while its maintenance is due.
branding:
  icon: check-circle
  color: green

inputs:
  mode:
    description: "`check` judges the commit. `patrol` keeps the maintenance Issue true. `land` lands side branches."
    default: check
  select:
    description: Run only these rules, separated by commas. The repo's visibility is asked all the same.
    default: ""
  require:
    description: Fields that every note must have, such as `agent,date`.
    default: ""
  strict:
    description: With `true`, new warnings fail the check too.
    default: "false"
  path:
    description: Where the repo is checked out.
    default: .
  token:
    description: "Needs `contents: read`, for the patrol `issues: write`, and to land `contents: write`."
    default: ${{ github.token }}

outputs:
  result:
    description: "`passed` or `failed`."
    value: ${{ steps.run.outputs.result }}
  errors:
    description: The number of errors that block, or that the Issue lists.
    value: ${{ steps.run.outputs.errors }}
  warnings:
    description: The number of new warnings. Check only.
    value: ${{ steps.run.outputs.warnings }}
  json-file:
    description: The path of all the findings as JSON. Check only.
    value: ${{ steps.run.outputs.json-file }}
  sarif-file:
    description: The path of all the findings as SARIF. Check only.
    value: ${{ steps.run.outputs.sarif-file }}
  due:
    description: The number of things that are due. Patrol only.
    value: ${{ steps.run.outputs.due }}
  issue:
    description: "`opened`, `edited`, `unchanged`, `closed`, `reopened` or `none`. Patrol only."
    value: ${{ steps.run.outputs.issue }}
  issue-number:
    description: The maintenance Issue's number. Patrol only.
    value: ${{ steps.run.outputs.issue-number }}
  issue-url:
    description: The maintenance Issue's address. Patrol only.
    value: ${{ steps.run.outputs.issue-url }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.10 - 3.13"
        update-environment: false

    # With -I, Python imports nothing from the checked repo or from the job's PYTHONPATH.
    - id: install
      name: Install memtend
      shell: bash
      env:
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # Without `update-environment`, a Python that lies outside its usual folder finds no libpython.
        if [ "$RUNNER_OS" = Linux ]; then export LD_LIBRARY_PATH="${BASE_PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"; fi
        venv="$RUNNER_TEMP/memtend-venv-$(printf %s "$GITHUB_ACTION_PATH" | cksum | cut -d ' ' -f 1)"
        python="$venv/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then python="$venv/Scripts/python.exe"; fi
        if [ ! -f "$venv/ready" ]; then
          "$BASE_PYTHON" -I -m venv --clear "$venv"
          install=("$python" -I -m pip install --quiet --no-compile --disable-pip-version-check --no-deps)
          "${install[@]}" --require-hashes --only-binary :all: --requirement "$GITHUB_ACTION_PATH/action-requirements.txt"
          "${install[@]}" --no-build-isolation --no-index "$GITHUB_ACTION_PATH"
          touch "$venv/ready"
        fi
        echo "python=$python" >> "$GITHUB_OUTPUT"

    - id: run
      name: Run memtend
      shell: bash
      env:
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
        MEMTEND_PYTHON: ${{ steps.install.outputs.python }}
        MEMTEND_MODE: ${{ inputs.mode }}
        MEMTEND_SELECT: ${{ inputs.select }}
        MEMTEND_REQUIRE: ${{ inputs.require }}
        MEMTEND_STRICT: ${{ inputs.strict }}
        MEMTEND_PATH: ${{ inputs.path }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        if [ "$RUNNER_OS" = Linux ]; then export LD_LIBRARY_PATH="${BASE_PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"; fi
        "$MEMTEND_PYTHON" -I -m memtend action "-C${MEMTEND_PATH:-.}" "--strict=${MEMTEND_STRICT:-false}" \
          ${MEMTEND_SELECT:+"--select=$MEMTEND_SELECT"} ${MEMTEND_REQUIRE:+"--require=$MEMTEND_REQUIRE"} \
          -- "${MEMTEND_MODE:-check}"
