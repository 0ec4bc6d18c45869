"""Imports the runtime from the one text file that a repository holds.

The launcher runs this module first. Each other module is compiled when it is first needed, and
kept in a cache folder whose name changes with the runtime file. No file there is Python source,
so the repository's own tools pass over it. Without a cache everything still works, only slower.
"""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

# This, at the start of a line and followed by a path, opens each section of the runtime file.
HEADING = "\n" + "#" * 4 + " "
# The launcher's note of which Python to run. It shares the cache's parent folder.
REMEMBERED_PYTHON = "python"


def start(runtime: str, cache: str, arguments: list[str]) -> None:
    sys.meta_path.insert(0, Importer(runtime, cache))
    try:
        from memhooks.main import main
    except Exception:
        import traceback

        sys.exit(traceback.format_exc())
    main(os.path.dirname(os.path.dirname(runtime)), arguments)


def cache_of(runtime: str) -> str:
    """The folder of a runtime file's bytecode, as the launcher names it too."""
    file = os.stat(runtime)
    name = f"{file.st_size}-{file.st_mtime_ns}-{file.st_ctime_ns}"
    return os.path.join(os.path.dirname(runtime), "__pycache__", name)


def sections_of(text: str) -> dict[str, str]:
    """Each source file's text, by its path. A merge conflict counts as its second side."""
    if "\n" + "<" * 7 in text:
        import re

        text = re.sub(r"(?ms)^<{7} .*?^={7}\n(.*?)^>{7} [^\n]*\n", r"\1", text)
    parts = (part.partition("\n") for part in text.split(HEADING)[1:])
    return {path.strip(): source for path, _, source in parts}


class Importer:
    def __init__(self, runtime: str, cache: str) -> None:
        self._runtime = runtime
        self._cache = cache
        self._sections: dict[str, str] = {}
        self._is_cache_current = False

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name.partition(".")[0] != "memhooks":
            return None
        found = self._cached(name, lambda: self._compiled(name))
        if found is None:
            return None
        path = found.co_filename
        loader: Any = self
        # importlib.machinery would cost every hook another import.
        spec: ModuleSpec = type(sys.__spec__)(
            name, loader, origin=path, loader_state=found, is_package=path.endswith("/__init__.py")
        )
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        code = module.__spec__.loader_state  # type: ignore[union-attr]
        module.__file__ = code.co_filename
        exec(code, module.__dict__)

    def get_source(self, name: str) -> str | None:
        """For the lines of a traceback."""
        return self.sections().get(self._path_of(name))

    def get_data(self, path: str) -> bytes:
        path = path.replace(os.sep, "/")
        return bytes(self._cached(path.replace("/", "."), lambda: self.sections()[path].encode()))

    def sections(self) -> dict[str, str]:
        if not self._sections:
            with open(self._runtime, encoding="utf-8") as file:
                self._sections = sections_of(file.read())
                status = os.fstat(file.fileno())
            # A checkout may have replaced the file since the launcher named the cache.
            stamp = f"{status.st_size}-{status.st_mtime_ns}"
            self._is_cache_current = os.path.basename(self._cache).startswith(stamp)
            if self._is_cache_current and not os.path.exists(self._file("memhooks.loader")):
                self._keep("memhooks.loader", self._compiled("memhooks.loader"))
                self._clear_old_caches()
        return self._sections

    def _path_of(self, name: str) -> str:
        base = name.replace(".", "/")
        return f"{base}.py" if f"{base}.py" in self.sections() else f"{base}/__init__.py"

    def _compiled(self, name: str) -> Any:
        source = self.get_source(name)
        if source is None:
            return None
        return compile(source, self._path_of(name), "exec", dont_inherit=True)

    def _file(self, name: str) -> str:
        return f"{self._cache}/{name}.{sys.implementation.cache_tag}"

    def _cached(self, name: str, make: Any) -> Any:
        try:
            with open(self._file(name), "rb", buffering=0) as file:
                return marshal.loads(file.read())
        except (OSError, EOFError, ValueError, TypeError):
            value = make()
        self._keep(name, value)
        return value

    def _keep(self, name: str, value: Any) -> None:
        """In one step, so that a kill or a second first hook leaves no half of a file."""
        if not self._is_cache_current:
            return
        temporary = f"{self._file(name)}.{os.urandom(4).hex()}"
        try:
            os.makedirs(self._cache, exist_ok=True)
            with open(temporary, "xb") as file:
                file.write(marshal.dumps(value))
            os.replace(temporary, self._file(name))
        except OSError:
            self._is_cache_current = False  # A read-only or full disk.

    def _clear_old_caches(self) -> None:
        """Those of other runtime files, and the bytecode that version 0.1.0 left beside them."""
        caches, current = os.path.split(self._cache)
        if os.path.islink(caches):
            return
        try:
            for entry in os.scandir(caches):
                if entry.name not in (current, REMEMBERED_PYTHON):
                    _remove(entry.path)
            for entry in os.scandir(os.path.dirname(caches)):
                if entry.is_dir(follow_symlinks=False) and os.listdir(entry) == ["__pycache__"]:
                    _remove(entry.path)
        except OSError:
            return  # Another first hook is at it too.


def _remove(path: str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        import shutil

        shutil.rmtree(path, ignore_errors=True)
    else:
        os.unlink(path)
