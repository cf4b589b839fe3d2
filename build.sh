#!/usr/bin/env bash
# Sets up .venv when needed, then hands its arguments to opsmath. See docs/commands.md.
set -euo pipefail

root=$(dirname -- "$(realpath -- "${BASH_SOURCE[0]}")")
venv=$root/.venv

fail() {
    echo "error: $1" >&2
    exit 2
}

# The development tools are large, and only the tests need them.
stamp=$venv/opsmath-ready
extras=
for argument in "$@"; do
    if [[ $argument == -u ]]; then
        stamp=$venv/opsmath-ready-dev
        extras='[dev]'
    fi
done
wanted=$root$'\n'$(<"$root/pyproject.toml")

is_ready() {
    [[ -x $venv/bin/python && -f $stamp && $(<"$stamp") == "$wanted" ]]
}

# An environment is useless once its set-up was interrupted, its Python was removed or the checkout was moved.
is_broken() {
    [[ -e $venv/opsmath-made && -e $venv/opsmath-unfinished || ! -x $venv/bin/python ]] ||
        [[ -f $venv/opsmath-ready && $(head -n 1 "$venv/opsmath-ready") != "$root" ]]
}

find_python() {
    local python
    for python in ${PYTHON:+"$PYTHON"} python3 python3.{14,13,12,11,10}; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    fail "Python 3.10 or later was not found; install it, or name it in PYTHON"
}

set_up() {
    local python
    echo "Setting up $venv" >&2
    if is_broken; then
        python=$(find_python)
        [[ ! -e $venv/opsmath-made ]] || rm -rf -- "$venv"
        [[ ! -e $venv ]] || rmdir -- "$venv" 2>/dev/null ||
            fail "$venv does not work here, and is not known to be build.sh's own; delete it or move it elsewhere"
        mkdir -- "$venv" || fail "cannot create $venv"
        touch "$venv/opsmath-made" "$venv/opsmath-unfinished"
        "$python" -m venv "$venv" >&2 || fail "$python cannot create a virtual environment; install python3-venv"
    fi
    rm -f -- "$venv"/opsmath-ready*
    touch "$venv/opsmath-unfinished"
    (cd -- "$root" && "$venv/bin/python" -I -m pip install --quiet --disable-pip-version-check --no-compile \
        --editable ".$extras" >&2) || fail "pip could not install the dependencies; its message is above"
    # In the C locale, Python cannot start if a .pth file names a folder that is not ASCII.
    find "$venv/lib" -maxdepth 3 -name '*opsmath*.pth' -exec sh -c 'echo ../../../../scripts >"$0"' {} ';'
    echo "$wanted" | tee "$venv/opsmath-ready" >"$stamp"
    rm -- "$venv/opsmath-unfinished"
}

if ! is_ready; then
    exec {lock}<"$root"
    flock --nonblock "$lock" || { echo "Waiting for another build.sh that is setting up $venv" >&2 && flock "$lock"; }
    is_ready || set_up
    exec {lock}<&-
fi

# .venv is set up without bytecode, so each module must be allowed to cache its own when it is first used.
unset PYTHONDONTWRITEBYTECODE
OPSMATH_WORKSPACE=$root exec "$venv/bin/python" "$venv/bin/opsmath" "$@"
