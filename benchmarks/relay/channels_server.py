"""The peer `channels_baseline`: the Channels tutorial's design, with WAL and a kept connection."""

import json
import os
from pathlib import Path
from typing import Any

import django
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.db import connection, models

DATABASE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": Path(os.environ["PARLOUR_HOME"], f"baseline-{os.getpid()}.sqlite3"),
    "CONN_MAX_AGE": None,
    # Kinder than Parlour's own setting, which waits for the disk at every commit.
    "OPTIONS": {"init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL"},
}
settings.configure(
    DATABASES={"default": DATABASE},
    CHANNEL_LAYERS={"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}},
)
django.setup()


class Keystroke(models.Model):
    room = models.CharField(max_length=32)
    seq = models.IntegerField()
    key = models.CharField(max_length=16)
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        app_label = "baseline"

    def __str__(self) -> str:
        return self.key


class Room(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        self.room = self.scope["path"].strip("/")
        await self.channel_layer.group_add(self.room, self.channel_name)
        await self.accept()

    async def receive(self, text_data: str) -> None:
        key = json.loads(text_data)
        await database_sync_to_async(Keystroke(room=self.room, **key).save)()
        event = {"type": "key", "sender": self.channel_name, "key": key}
        await self.channel_layer.group_send(self.room, event)

    async def key(self, event: dict[str, Any]) -> None:
        if event["sender"] != self.channel_name:
            await self.send(json.dumps(event["key"]))


with connection.schema_editor() as editor:
    editor.create_model(Keystroke)

application = Room.as_asgi()
