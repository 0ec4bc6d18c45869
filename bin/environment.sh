# shellcheck shell=sh
# Sourced by the scripts beside it: makes .venv, and installs this checkout there when needed.

checkout=$(CDPATH='' cd -P -- "$(dirname -- "$0")/.." && pwd)
venv=$checkout/.venv
case $(uname) in
  MINGW* | MSYS* | CYGWIN*) programs=$venv/Scripts ;;
  *) programs=$venv/bin ;;
esac

# install_checkout NAME [EXTRAS]. A copy of pyproject.toml marks what has been installed.
install_checkout() {
  cmp -s "$checkout/pyproject.toml" "$venv/installed-$1" && return
  echo "Installing into $venv ..." >&2
  if ! "$programs/python" -m pip --version >/dev/null 2>&1; then
    python=$(newer_python) || { echo "memsetup needs Python 3.10 or newer on PATH." >&2; exit 1; }
    "$python" -m venv "$venv"
  fi
  (cd "$checkout" && "$programs/python" -m pip install -q --disable-pip-version-check -e ".${2-}" >&2)
  cp "$checkout/pyproject.toml" "$venv/installed-$1"
}

newer_python() {
  for name in python3 python py python3.14 python3.13 python3.12 python3.11 python3.10; do
    if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
      echo "$name"
      return
    fi
  done
  return 1
}
