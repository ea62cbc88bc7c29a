#!/usr/bin/env bash
# Run once by Gradescope, as it builds the image. It leaves the system's Python alone.
set -euo pipefail
cd /autograder/source

if ! python3 -c 'import sys; sys.exit(not (3, 10) <= sys.version_info < (3, 14))'; then
  echo "This autograder needs Python 3.10 to 3.13. Choose the Ubuntu 22.04 base image." >&2
  exit 1
fi
if ! python3 -c 'import ensurepip' 2>/dev/null; then
  apt-get update -q
  DEBIAN_FRONTEND=noninteractive apt-get install -qy python3-venv
fi

umask 022
python3 -m venv /autograder/venv
/autograder/venv/bin/pip install -q --no-cache-dir --no-deps --only-binary :all: -r requirements.txt
/autograder/venv/bin/python -m tastelab.autograder.gradescope /autograder --self-test
