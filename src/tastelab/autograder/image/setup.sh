#!/usr/bin/env bash
# Gradescope runs this once, as it builds the image. It installs Colab's Python and packages in
# /autograder/python, and leaves the system's Python alone because Gradescope itself uses it.
set -euo pipefail
cd /autograder/source

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
  echo "This base image's Python is older than 3.10. Choose the Ubuntu 22.04 base image." >&2
  exit 1
fi
if ! python3 -c 'import ensurepip' 2>/dev/null; then
  apt-get update -q
  DEBIAN_FRONTEND=noninteractive apt-get install -qy python3-venv
fi

umask 022 # Student code runs as an unprivileged user, who must be able to read this Python.
install=(-m pip install -q --no-cache-dir --no-deps --only-binary :all:)
installer=$(mktemp -d)
trap 'rm -rf "$installer"' EXIT
python3 -m venv "$installer"
"$installer/bin/python" "${install[@]}" py-rattler==0.30.2
"$installer/bin/python" -I tastelab/autograder/install_python.py /autograder/python

# The packages that are named here are the autograder's own. Colab does not have them.
/autograder/python/bin/python "${install[@]}" --root-user-action ignore --no-warn-script-location \
  -r requirements.txt msgspec==0.23.0 py-landlock==0.1.1 pyseccomp==0.1.2
/autograder/python/bin/python -m tastelab.autograder.gradescope /autograder --self-test
