"""Asking the model for each reply."""

import os
import re
from itertools import groupby
from operator import attrgetter
from typing import Any

import msgspec
import openai

from bots.engine import Account, Talk
from bots.errors import UserError
from bots.llm import faults
from bots.llm.endpoints import Endpoint
from bots.llm.options import Options
from bots.llm.plain import plain
from bots.protocol import Line

OPENING = "(The chat has just opened, and the judge has not typed yet.)"
CHARS_A_TOKEN = 4
RETRIES = 2


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(msgspec.Struct):
    """The library passes on whatever a server sends, so the parts that we use are checked here."""

    choices: list[_Choice]
    usage: _Usage | None = None
    model: str | None = None


class LanguageModel:
    def __init__(self, endpoint: Endpoint, model: str, options: Options) -> None:
        self.endpoint = endpoint
        self.options = msgspec.structs.replace(options, endpoint=endpoint.name, model=model)
        self._length_parameter = "max_tokens"
        # All are given, or the library would send what it finds in OPENAI_* to this endpoint.
        key = endpoint.key or "none"
        custom = re.findall(r"(?m)^\s*([\w-]+)\s*:", os.environ.get("OPENAI_CUSTOM_HEADERS", ""))
        unwanted = ["OpenAI-Organization", "OpenAI-Project", *custom]
        headers: Any = dict.fromkeys(unwanted, openai.omit)
        self._completions = openai.OpenAI(
            base_url=endpoint.url,
            api_key=key,
            default_headers=headers | {"Authorization": f"Bearer {key}"},
            timeout=endpoint.timeout,
            max_retries=RETRIES,
        ).chat.completions.with_raw_response

    def talk(self, seed: int) -> "ModelTalk":
        return ModelTalk(self)

    def complete(self, messages: list[dict[str, str]]) -> _Completion:
        length = self._length_parameter
        request: dict[str, Any] = {"messages": messages, length: self.options.max_tokens}
        request |= self.options.sampling
        try:
            response = self._completions.create(model=self.options.model, **request)
        except openai.BadRequestError as error:
            # OpenAI's newer models refuse the old name, and some local servers know only that one.
            if length == "max_tokens" and "max_completion_tokens" in str(error.body):
                self._length_parameter = "max_completion_tokens"
                return self.complete(messages)
            raise
        try:
            return msgspec.json.decode(response.content, type=_Completion)
        except (msgspec.DecodeError, UnicodeError):
            raise UserError(faults.not_a_completion(self.endpoint)) from None


class ModelTalk(Talk):
    account: Account

    def __init__(self, model: LanguageModel) -> None:
        self.account = Account(msgspec.structs.asdict(model.options))
        self._model = model
        self._earlier: list[Line] = []
        self._forgotten = 0
        """How many of the first lines no longer fit in the model's context."""

    def recall(self, earlier: list[Line]) -> None:
        self._earlier = earlier

    def reply(self, said: str) -> str:
        forgotten = self._forgotten
        while True:
            kept = self._earlier[forgotten:]
            messages = self._messages([*kept, Line(False, said or OPENING)])
            try:
                completion = self._model.complete(messages)
            except openai.APIError as error:
                if kept and isinstance(error, openai.APIStatusError) and faults.is_overfull(error):
                    forgotten += (len(kept) + 1) // 2
                    continue
                raise UserError(faults.explain(error, self._model.endpoint)) from None
            self._forgotten = forgotten
            self._count(completion, messages)
            return self._text_of(completion)

    def _messages(self, lines: list[Line]) -> list[dict[str, str]]:
        """Many chat templates insist that the user begins, and that the two take turns."""
        if lines[0].mine:
            lines = [Line(False, OPENING), *lines]
        turns = [
            ("assistant" if mine else "user", "\n".join(line.text for line in run))
            for mine, run in groupby(lines, attrgetter("mine"))
        ]
        turns.insert(0, ("system", self._model.options.persona))
        return [{"role": role, "content": text} for role, text in turns if text]

    def _count(self, completion: _Completion, messages: list[dict[str, str]]) -> None:
        account, usage = self.account, completion.usage or _Usage()
        if usage.prompt_tokens:
            account.tokens_in += usage.prompt_tokens
            account.tokens_out += usage.completion_tokens or 0
        else:
            # Or an endpoint that keeps no count would never reach the cap.
            account.estimated = True
            account.tokens_in += _estimate(*(message["content"] for message in messages))
            account.tokens_out += _estimate(*(c.message.content for c in completion.choices))
        if completion.model:
            served = self._model.endpoint.without_secrets(completion.model)
            account.settings["served_model"] = served[:200]

    def _text_of(self, completion: _Completion) -> str:
        if not completion.choices:
            raise UserError(faults.not_a_completion(self._model.endpoint))
        choice = completion.choices[0]
        was_cut_off = choice.finish_reason == "length"
        written = self._model.endpoint.without_secrets(choice.message.content or "")
        if text := plain(written, was_cut_off, self._model.options.persona):
            return text
        if was_cut_off:
            raise UserError("The model used up its tokens on thinking. Allow it more for a reply.")
        raise UserError("The model's reply was empty, or the endpoint withheld it.")


def _estimate(*texts: str | None) -> int:
    return sum(len(text) // CHARS_A_TOKEN + 1 for text in texts if text)
