"""As much of the Hugging Face Hub as the real client needs to push and download a model, or deploy a Space."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from urllib.parse import urlsplit


@dataclass
class Repository:
    private: bool = False
    files: dict = field(default_factory=dict)
    commits: int = 0
    settings: dict = field(default_factory=dict)

    @property
    def sha(self):
        return hashlib.sha1(b"".join(self.files.values())).hexdigest()


def list_encoders():
    """The shipped encoders' repositories, with the real names of their files and no content."""
    shared = ["README.md", "config.json", "model.safetensors", "pytorch_model.bin", "onnx/model.onnx"]
    shared += ["special_tokens_map.json", "tokenizer.json", "tokenizer_config.json"]
    own = {
        "google/flan-t5-base": "spiece.model",
        "google/flan-t5-large": "spiece.model",
        "sentence-transformers/all-MiniLM-L6-v2": "vocab.txt",
    }
    return {name: Repository(files=dict.fromkeys([*shared, file], b"")) for name, file in own.items()}


class JsonHandler(BaseHTTPRequestHandler):
    def reply(self, content, status=200, headers=None):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class HubHandler(JsonHandler):
    """Subclass it with your own `repositories`."""

    repositories: dict
    refuses_commits = False
    refuses_creation = None  # or 401, 402 or 403, which the Hub sends even for a repository that exists

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/api/validate-yaml":
            return self.reply({})
        if self.path == "/api/repos/create":
            if self.refuses_creation:
                return self.reply({"error": "This account cannot create that."}, self.refuses_creation)
            asked = json.loads(body)
            name = f"{asked['organization']}/{asked['name']}"
            status = 409 if name in self.repositories else 200
            self.repositories.setdefault(name, Repository(private=asked.get("visibility") == "private", settings=asked))
            return self.reply({"url": f"http://{self.headers['Host']}/{name}"}, status)
        name, action = re.match(r"/api/(?:models|spaces)/([^/]+/[^/]+)/(\w+)", self.path).groups()
        if action == "variables":
            variable = json.loads(body)
            self.repositories[name].settings[variable["key"]] = variable["value"]
            return self.reply({})
        if action == "preupload":
            files = json.loads(body)["files"]
            return self.reply(
                {"files": [{"path": f["path"], "uploadMode": "regular", "shouldIgnore": False} for f in files]}
            )
        if self.refuses_commits:
            return self.reply({"error": "This token cannot write."}, 403)
        repository = self.repositories[name]
        for line in map(json.loads, body.splitlines()):
            if line["key"] == "file":
                repository.files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            elif line["key"] == "deletedFile":
                del repository.files[line["value"]["path"]]
        repository.commits += 1
        url = f"http://{self.headers['Host']}/{name}/commit/{repository.sha}"
        return self.reply({"commitUrl": url, "commitOid": repository.sha})

    def do_GET(self):
        route = re.fullmatch(
            r"(?:/api/models|/api/spaces)?/([^/]+/[^/]+)/(revision|tree|resolve)/\w+/?(.*)", urlsplit(self.path).path
        )
        if route is None or route[1] not in self.repositories:
            return self.reply({"error": "Not found"}, 404, {"X-Error-Code": "RepoNotFound"})
        name, action, path = route.groups()
        repository = self.repositories[name]
        hashes = {path: hashlib.sha1(content).hexdigest() for path, content in repository.files.items()}
        if action == "revision":
            return self.reply({"id": name, "sha": repository.sha, "private": repository.private})
        if action == "tree":
            files = repository.files.items()
            return self.reply([{"type": "file", "path": p, "size": len(data), "oid": hashes[p]} for p, data in files])
        return self.reply(repository.files[path], headers={"X-Repo-Commit": repository.sha, "ETag": hashes[path]})

    do_HEAD = do_GET
