"""Making simcord 3.2.1's page behave more like Discord. All that reaches into it is here."""

import asyncio
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import simcord
from simcord.backend.access import can_access_message
from simcord.preview._markdown import _FIELD_POLICIES

_SECONDS_A_TICK = 2
_TYPED_MENTION = re.compile(r"(?<![\w<])@(\w+)")


class DemoPage:
    def __init__(self, preview: simcord.Preview) -> None:
        self._preview, self._env = preview, preview.env
        # The simulator runs one operation at a time, and fails a second instead of queueing it.
        self._turn = asyncio.Lock()
        self._act, self._publish = preview._action, preview._publish
        preview._action = self._act_in_turn  # type: ignore[method-assign]
        preview._publish = self._publish_newest  # type: ignore[method-assign,assignment]
        for part in ("embed_description", "embed_field_value"):
            _FIELD_POLICIES[part].update(mentions=True, subtext=True)

    def open(self, channel: simcord.ChannelHandle) -> None:
        self._preview.channel = channel
        for tab in self._preview._pages.values():
            tab.channel_id, tab.target_id = channel.id, None

    async def keep_time(self) -> None:
        """The simulator's clock stands still, and then no cooldown or quiz would ever end."""
        while True:
            await asyncio.sleep(_SECONDS_A_TICK)
            await self.tick()

    async def tick(self) -> None:
        async with self._turn:
            requests = len(self._env.http_requests)
            with suppress(simcord.SetupError, TimeoutError):  # it is closing, or the bot is busy
                await self._env.advance_time(_SECONDS_A_TICK)
                if len(self._env.http_requests) > requests:
                    await self._preview.refresh()

    async def _act_in_turn(self, context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        async with self._turn:
            if isinstance(body, Mapping):
                tab = self._preview._get_page(context_id)
                if body.get("kind") == "send_message":
                    body = {**body, **_pasted_command(str(body.get("content")), tab)}
                typed = {k: self._mentioning(body[k]) for k in ("content", "options") if k in body}
                # A tick may have redrawn the page since it was last fetched.
                body = {**body, **typed, "published_revision": tab.revision}
            return await self._act(context_id, body)

    def _mentioning(self, typed: Any) -> Any:
        """The page has no list of members to pick from, so typing @name mentions one."""
        if isinstance(typed, Mapping):
            return {name: self._mentioning(value) for name, value in typed.items()}
        if not isinstance(typed, str):
            return typed
        users = {user.name.casefold(): f"<@{user.id}>" for user in self._env.backend.users.values()}
        return _TYPED_MENTION.sub(lambda name: users.get(name[1].casefold(), name[0]), typed)

    def _publish_newest(self, tab: Any, *, reason: Any = "action") -> None:
        """The page scrolls to its target, and otherwise may leave a new reply out of sight."""
        messages = reversed(self._env.backend.messages.get(tab.channel_id, {}).values())
        may_see = partial(can_access_message, self._env, tab.channel_id, viewer=tab.viewer)
        newest = next((message.id for message in messages if may_see(message)), 0)
        if reason in ("action", "refresh") and newest > (tab.target_id or 0):
            tab.target_id, tab.window_end_id = newest, None
        self._publish(tab, reason=reason)


def _pasted_command(content: str, tab: Any) -> dict[str, Any]:
    """Return the action for a line such as `/soda said:pop`, as Discord reads it when pasted."""
    for entry in tab.command_catalog["entries"]:
        kinds = {option["name"]: option["type"] for option in entry["options"]}
        name, *typed = re.split(rf"\s+({'|'.join(kinds) or '(?!)'}):\s*", content.strip())
        if name == f"/{entry['invocation']}":
            values = {
                key: value.lower() == "true" if kinds[key] == "boolean" else value
                for key, value in zip(typed[::2], typed[1::2], strict=True)
            }
            return {
                "kind": "run_command",
                "command_id": entry["commandId"],
                "path": entry["path"],
                "schema_fingerprint": entry["schemaFingerprint"],
                "options": values,
            }
    return {}
