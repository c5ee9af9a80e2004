#!/bin/sh
# Usage: install-cpu-torch.sh PYTHON CONSTRAINTS [PIP_OPTION]...
# Installs the CPU build of the pinned torch on Linux, where PyPI's build brings 2.2 GB of CUDA libraries.
# The later `pip install` of winohunt keeps this build and adds its dependencies, or takes PyPI's if this fails.
set -u
[ "$(uname -s)" = Linux ] || exit 0
python=$1
torch="$(grep '^torch==' "$2")+cpu"
shift 2
install() { "$python" -m pip install --quiet --disable-pip-version-check --no-deps "$@" "$torch"; }

# A mirror or wheel folder in pip's configuration comes first, then PyTorch's index.
install "$@" 2> /dev/null ||
    install "$@" --retries 2 --index-url https://download.pytorch.org/whl/cpu ||
    echo "The CPU build of torch cannot be installed, so pip will take the larger CUDA build" >&2
