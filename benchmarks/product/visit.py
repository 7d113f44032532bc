from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django.urls import reverse


@dataclass(frozen=True)
class Visit:
    route: str
    label: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)
    query: dict[str, Any] = field(default_factory=dict)
    post: dict[str, Any] | None = None
    as_json: bool = False
    prepare: Callable[[], object] = lambda: None
    """Puts the database in the state that the visit needs. It is rolled back afterwards."""

    @property
    def name(self) -> str:
        return f"{'GET' if self.post is None else 'POST'} {self.route} {self.label}".strip()

    @property
    def url(self) -> str:
        return reverse(self.route, kwargs=self.arguments, query=self.query)
