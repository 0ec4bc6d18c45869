"""Graphiti's own MCP server on FalkorDB, with a mock model, all on 127.0.0.1."""

import json
import os
import re
import socket
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from graphiti.server import wait_for

# Graphiti's checkout, a Python that has its dependencies, redis-server, and FalkorDB's module.
VARIABLES = ("GRAPHITI_CHECKOUT", "GRAPHITI_PYTHON", "GRAPHITI_REDIS", "GRAPHITI_FALKORDB")
SMALLEST = {"string": "", "integer": 0, "number": 0, "boolean": False, "array": [], "null": None}


class MockModel(BaseHTTPRequestHandler):
    """Finds in each episode the entities Topic<N> and Shop, and a fact that joins them."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.endswith("/embeddings"):
            texts = request["input"] if isinstance(request["input"], list) else [request["input"]]
            reply = {"data": [{"index": n, "embedding": vector(t)} for n, t in enumerate(texts)]}
        else:
            schema = request["response_format"]["json_schema"]["schema"]
            content = json.dumps(extraction(schema, json.dumps(request["messages"])))
            reply = {
                "choices": [{"index": 0, "message": {"role": "assistant", "content": content}}]
            }
        body = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def vector(text):
    topic = re.search(r"Topic(\d+)", text)
    return [float(position == (int(topic[1]) if topic else 0)) for position in range(1536)]


def extraction(schema, prompt):
    value = smallest(schema, schema)
    topic = ["Nothing", *re.findall(r"Topic\d+", prompt)][-1]
    if "extracted_entities" in value:
        value["extracted_entities"] = [{"name": n, "entity_type_id": 0} for n in (topic, "Shop")]
    if "edges" in value:
        ends = {"source_entity_name": "Shop", "target_entity_name": topic}
        value["edges"] = [{**ends, "relation_type": "USES", "fact": f"Shop uses {topic}"}]
    return value


def smallest(schema, root):
    if "$ref" in schema:
        return smallest(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if "anyOf" in schema:
        return smallest(schema["anyOf"][-1], root)
    if schema["type"] == "object":
        return {name: smallest(part, root) for name, part in schema["properties"].items()}
    return SMALLEST[schema["type"]]


@contextmanager
def real_graphiti(folder):
    """Yields the server's URL."""
    checkout, python, redis, falkordb = (os.environ[name] for name in VARIABLES)
    with ExitStack() as stack:

        def start(*command, **options):
            """Runs a server, whose command ends in its port option, and gives the port."""
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = free.getsockname()[1]
            log = stack.enter_context(open(folder / f"{Path(command[0]).name}.log", "w"))
            process = subprocess.Popen([*command, str(port)], stdout=log, stderr=log, **options)
            stack.enter_context(process)
            stack.callback(process.kill)
            wait_for(lambda: process.poll() is not None or is_listening(port))
            assert process.poll() is None, Path(log.name).read_text()
            return port

        model = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), MockModel))
        threading.Thread(target=model.serve_forever, daemon=True).start()
        stack.callback(model.shutdown)
        database = start(
            redis, "--bind", "127.0.0.1", "--loadmodule", falkordb, "--port", cwd=folder
        )
        model_url = f"http://127.0.0.1:{model.server_port}/v1"
        environment = {
            "HOME": str(folder),
            "GRAPHITI_TELEMETRY_ENABLED": "false",
            "FALKORDB_URI": f"redis://127.0.0.1:{database}",
            "OPENAI_API_KEY": "dummy",
            "OPENAI_API_URL": model_url,
            "OPENAI_BASE_URL": model_url,
            "MODEL_NAME": "mock",
        }
        command = [python, "main.py", "--host", "127.0.0.1", "--port"]
        port = start(*command, cwd=Path(checkout, "mcp_server"), env=environment)
        yield f"http://127.0.0.1:{port}/mcp/"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
