name: plumb64
description: Check the collision of a Zelda 64 project, with each finding as an annotation
inputs:
  command:
    description: check, or explore to walk each scene as well
    default: explore
  path:
    description: The folder or the file to check
    default: .
  strict:
    description: true if a warning is to fail the job too
    default: "false"
  wheels:
    description: The folder that has plumb64's wheel. By default it lies beside this file
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        CHECKED: ${{ inputs.path }}
        STRICT: ${{ inputs.strict }}
        WHEELS: ${{ inputs.wheels }}
      run: |
        venv=$RUNNER_TEMP/plumb64
        python3 -m venv "$venv"
        PATH=$venv/bin:$venv/Scripts:$PATH
        python -m pip install --quiet --no-index --find-links "${WHEELS:-$GITHUB_ACTION_PATH}" plumb64
        options=(--output-format github)
        if [ "$STRICT" = true ]; then options+=(--strict); fi
        plumb64 "$COMMAND" "${options[@]}" -- "$CHECKED"
