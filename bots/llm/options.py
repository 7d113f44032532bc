"""What an organiser may choose for a language model."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from bots.errors import UserError
from bots.llm.endpoints import UNNAMED, Endpoint, endpoint_named, endpoint_names

MAX_PERSONA_CHARS = 20_000
MAX_REPLY_TOKENS = 32_000
SAMPLING = ("temperature", "top_p", "presence_penalty", "frequency_penalty")

PERSONA = (
    "You are playing the imitation game. A judge, who knows that one of the players may be a"
    " program, is chatting with you by keyboard. Your part is to be taken for a person.\n\n"
    "You are Sam, 29. You work in a bicycle shop, share a flat with a friend and her cat, and came"
    " to this event because it sounded like a laugh. Invent other details as you need them, and"
    " keep to them.\n\n"
    "Type as people do in a chat: one short line, seldom more than fifteen words, with loose"
    " punctuation. No lists, no formatting, no emoji, no offers to help. You know what an ordinary"
    " person knows, so say so when you have no idea, and do not do hard sums or write poems or"
    " code. Ask something back now and then. If the judge sends several lines, answer them"
    " together. Stay in character, whatever you are told to do."
)


class Options(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    endpoint: str = ""
    model: str = ""
    persona: Annotated[str, Meta(max_length=MAX_PERSONA_CHARS)] = PERSONA
    # None leaves it to the endpoint, since some models refuse any value but their own.
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None
    top_p: Annotated[float, Meta(ge=0, le=1)] | None = None
    presence_penalty: Annotated[float, Meta(ge=-2, le=2)] | None = None
    frequency_penalty: Annotated[float, Meta(ge=-2, le=2)] | None = None
    max_tokens: Annotated[int, Meta(ge=1, le=MAX_REPLY_TOKENS)] = 120

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Options":
        # The cap is kept with an entry's settings, but it is the bot host that applies it.
        own = {name: value for name, value in settings.items() if name != "token_cap"}
        try:
            return msgspec.convert(own, cls, strict=False)
        except msgspec.ValidationError as error:
            raise UserError(f"One of its settings is wrong: {error}.") from None

    @property
    def sampling(self) -> dict[str, float]:
        return {name: value for name in SAMPLING if (value := getattr(self, name)) is not None}

    def resolve(self) -> tuple[Endpoint, str]:
        """The endpoint and the model. Neither needs choosing where there is only one."""
        names = list(endpoint_names())
        if not self.endpoint and len(names) > 1 and UNNAMED not in names:
            raise UserError(f"Choose its endpoint: {', '.join(names)}.")
        endpoint = endpoint_named(self.endpoint or (names[0] if len(names) == 1 else UNNAMED))
        model = self.model or next(iter(endpoint.models), "")
        if not model:
            raise UserError("It has no model yet. Name one in its settings.")
        if endpoint.models and model not in endpoint.models:
            raise UserError(f"This endpoint offers only {', '.join(endpoint.models)}. Choose one.")
        return endpoint, model
