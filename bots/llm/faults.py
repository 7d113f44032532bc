"""What an endpoint's failures mean, in words for the organiser."""

import re

import openai

from bots.llm import LASTING
from bots.llm.endpoints import Endpoint

MAX_QUOTED_CHARS = 300
# OpenAI and llama.cpp give it a code. vLLM and others only describe it.
_OVERFULL = re.compile(r"context[_ ](?:length|size|window)|prompt is too long", re.IGNORECASE)


def is_overfull(error: openai.APIStatusError) -> bool:
    return error.status_code == 413 or bool(
        error.status_code in (400, 422) and _OVERFULL.search(str(error.body))
    )


def explain(error: openai.APIError, endpoint: Endpoint) -> str:
    prefix = endpoint.prefix
    match error:
        case openai.APITimeoutError():
            return (
                f"The model did not answer within {endpoint.timeout:g} seconds, on any try."
                f" Use a faster model, or raise {prefix}TIMEOUT."
            )
        case openai.APIConnectionError():
            return f"The endpoint cannot be reached. Check that it is running, and {prefix}URL."
        case openai.AuthenticationError():
            # Its own words are left out, since they may quote a part of the key.
            return f"The endpoint refused the key (401). Check {prefix}KEY. {LASTING}"
        case openai.PermissionDeniedError():
            return (
                f"The key may not use this model (403). Check the model and {prefix}KEY. {LASTING}"
            )
        case openai.NotFoundError():
            return (
                "The endpoint knows no such model or address (404)."
                f" Check the model's name, and {prefix}URL, which usually ends in /v1. {LASTING}"
            )
        case openai.RateLimitError() if "insufficient_quota" in (error.code, error.type):
            return f"The endpoint's account has run out of credit (429). Top it up. {LASTING}"
        case openai.RateLimitError():
            return "The endpoint's rate limit was reached (429), on every try. Raise it."
        case openai.APIStatusError() if is_overfull(error):
            return "The persona and one message overfill the model's context. Shorten the persona."
        case openai.APIStatusError():
            said = error.body.get("message") if isinstance(error.body, dict) else None
            quoted = " ".join(endpoint.without_secrets(str(said or "")).split())
            return f"The endpoint answered {error.status_code}. {quoted[:MAX_QUOTED_CHARS]}".strip()
    return not_a_completion(endpoint)


def not_a_completion(endpoint: Endpoint) -> str:
    return f"The endpoint's answer is not a chat completion. Check {endpoint.prefix}URL."
