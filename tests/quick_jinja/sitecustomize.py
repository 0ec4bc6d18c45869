"""With this folder on PYTHONPATH, Jinja keeps its compiled templates for the next process.

Half of a render is compiling the same templates again, and the tests render hundreds of times.
"""

import hashlib
import marshal
import os

import jinja2

CACHE = os.environ["MEMSETUP_JINJA_CACHE"]
compile_anew = jinja2.Environment.compile


def compile_once(environment, source, name=None, filename=None, raw=False, defer_init=False):
    if raw or defer_init or not isinstance(source, str):
        return compile_anew(environment, source, name, filename, raw, defer_init)
    environment.preprocess(source)  # Copier's `yield` tag resets itself here.
    key = ascii((source, name, environment.keep_trailing_newline, environment.autoescape))
    path = os.path.join(CACHE, hashlib.sha256(key.encode()).hexdigest())
    if not os.path.exists(path):
        code = compile_anew(environment, source, name, filename)
        with open(f"{path}.{os.getpid()}", "wb") as file:
            marshal.dump(code, file)
        os.replace(file.name, path)
    with open(path, "rb") as file:
        return marshal.loads(file.read())


jinja2.Environment.compile = compile_once
