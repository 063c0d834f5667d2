#!/bin/sh
# Makes .venv, without root. Debian and Ubuntu keep the pip that it needs in a package of its own,
# which any user may download.
set -eu

python=${PYTHON:-python3}
if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo 'error: pqrig needs Python 3.11 or later; name one with PYTHON=' >&2
    exit 1
fi
if "$python" -c 'import ensurepip' 2>/dev/null; then
    exec "$python" -m venv .venv
fi

"$python" -m venv --without-pip .venv
if ! (cd .venv && apt-get download -qq python3-pip-whl && dpkg -x python3-pip-whl*.deb pip &&
    wheel=$(echo pip/usr/share/python-wheels/pip-*.whl) &&
    bin/python "$wheel/pip" install --quiet --no-index "$wheel" && rm -r pip ./*.deb); then
    rm -rf .venv
    echo "error: $python cannot install packages. On Debian and Ubuntu: sudo apt install python3-venv" >&2
    exit 1
fi
