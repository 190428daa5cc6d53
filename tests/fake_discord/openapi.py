"""Checking what the bot sends, and what the fake answers, against Discord's OpenAPI spec."""

import gzip
import json
import re

from aiohttp import web
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from tests.fake_discord.rest import body_of

JSON = "application/json"


class Spec:
    """`path` is the spec's openapi.json, which may be gzipped, or the folder that holds it."""

    def __init__(self, path):
        file = min(path.glob("openapi.json*")) if path.is_dir() else path
        with (gzip.open if file.suffix == ".gz" else open)(file, "rb") as stream:
            self._spec = json.load(stream)
        self._validator = Draft202012Validator(self._spec)
        # Discord also takes an ID as a number, which is how discord.py sends some.
        schemas = self._spec["components"]["schemas"]
        snowflake = schemas["SnowflakeType"] | {"type": ["string", "integer"]}
        lenient = {"components": {"schemas": schemas | {"SnowflakeType": snowflake}}}
        self._request_validator = Draft202012Validator(lenient)
        # Fewest parameters first, so that /users/@me wins over /users/{user_id}.
        templates = sorted(self._spec["paths"], key=lambda template: template.count("{"))
        self._paths = {re.compile(re.sub(r"{\w+}", "[^/]+", t)): t for t in templates}
        self.violations = []

    @web.middleware
    async def middleware(self, request, handler):
        if not request.path.startswith("/api/"):
            return await handler(request)
        route = request.method, request.path.removeprefix("/api")
        self.check_request(*route, await body_of(request) if request.body_exists else None)
        response = await handler(request)
        # The spec describes neither outages nor answers that are cut off.
        if isinstance(response, web.Response) and response.status < 500:
            self.check_reply(*route, response.status, response.body and json.loads(response.body))
        return response

    def check_request(self, method, path, body):
        if not (operation := self._operation(method, path)):
            self.violations.append(f"{method} {path} is not in the spec")
        elif expected := operation.get("requestBody"):
            self._check(self._request_validator, expected, body, f"{method} {path}")

    def check_reply(self, method, path, status, body):
        replies = self._operation(method, path).get("responses", {})
        if not (expected := replies.get(str(status)) or replies.get(f"{status // 100}XX")):
            self.violations.append(f"{method} {path} never answers {status}")
            return
        if name := expected.get("$ref", "").rpartition("/")[2]:
            expected = self._spec["components"]["responses"][name]
        if "content" in expected:
            self._check(self._validator, expected, body, f"The answer to {method} {path}")

    def _operation(self, method, path):
        templates = (t for pattern, t in self._paths.items() if pattern.fullmatch(path))
        return self._spec["paths"].get(next(templates, None), {}).get(method.lower(), {})

    def _check(self, root, expected, body, what):
        validator = root.evolve(schema=expected["content"][JSON]["schema"])
        if error := best_match(validator.iter_errors(body)):
            self.violations.append(f"{what}, at {error.json_path}: {error.message[:300]}")
