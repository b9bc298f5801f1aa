# Sourced by the other scripts. `build_environment OPTION…` makes .venv from the lock file, with only Python.
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
uv_version=0.13.15

find_python() {
    for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
    done
    echo "watcher needs Python 3.11 or later. Install it, or name it in PYTHON." >&2
    exit 1
}

install_uv() {
    [ "$("$root/.tools/bin/uv" --version 2>/dev/null | cut -d' ' -f2)" = "$uv_version" ] && return
    if "$python" -m venv --clear "$root/.tools" >/dev/null 2>&1; then
        "$root/.tools/bin/python" -m pip install --quiet --disable-pip-version-check "uv==$uv_version"
    elif "$python" -m pip --version >/dev/null 2>&1; then
        rm -rf "$root/.tools"
        "$python" -m pip install --quiet --disable-pip-version-check --target "$root/.tools" "uv==$uv_version"
    else
        echo "This Python has neither venv nor pip. On Debian or Ubuntu: apt install python3-venv" >&2
        exit 1
    fi
}

# Does nothing while the lock file and the folder's place are the same, so cron pays nothing and needs no network.
build_environment() {
    state="$(cat "$root/uv.lock" "$root/pyproject.toml" | cksum) $root $*"
    stamp="$root/.venv/built"
    [ -x "$root/.venv/bin/python" ] && grep -qxF -- "$state" "$stamp" 2>/dev/null && return
    echo "Building the environment in $root/.venv…" >&2
    find_python
    install_uv >&2
    # The system's certificates, since company networks often have their own.
    UV_PROJECT_ENVIRONMENT="$root/.venv" VIRTUAL_ENV='' "$root/.tools/bin/uv" sync --quiet --native-tls \
        --frozen --inexact --project "$root" --python "$("$python" -c 'import sys; print(sys.executable)')" \
        "$@" >&2
    # The other scripts' lines stay if they are of this lock file.
    kept=$(grep -F -- "${state%% *} " "$stamp" 2>/dev/null || true)
    printf '%s\n%s\n' "$kept" "$state" >"$stamp"
}
