import pytest

from bots import llm
from bots.errors import UserError
from bots.protocol import Line
from tests.fake_model import KEY, completion, failure


def talk(**settings):
    return llm.load(None, None, {"model": "tiny"} | settings).talk(0)


def turns(request):
    return [(message["role"], message["content"]) for message in request["messages"]]


def test_it_sends_the_persona_the_conversation_and_only_the_sampling_that_was_set(fake_model):
    model = talk(persona="Be Jo.", temperature=0)
    model.recall([Line(True, "hi"), Line(False, "hello"), Line(False, "name?"), Line(True, "Jo")])
    assert model.reply("Nice.\nHow are you?") == "not bad, you?"
    [request] = fake_model.requests
    assert [role for role, _ in turns(request)] == ["system", *["user", "assistant"] * 2, "user"]
    assert turns(request)[0][1] == "Be Jo."
    assert [text for _, text in turns(request)[3:]] == ["hello\nname?", "Jo", "Nice.\nHow are you?"]
    assert request.keys() == {"model", "messages", "max_tokens", "temperature"}
    assert (model.account.tokens_in, model.account.tokens_out) == (30, 5)
    assert model.account.settings["served_model"] == "tiny-0101"


def test_the_librarys_own_variables_never_reach_the_endpoint(fake_model, monkeypatch):
    monkeypatch.delenv("PARLOUR_LLM_KEY")
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "for-somewhere-else")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: for-somewhere-else")
    talk().reply("hi")
    assert "for-somewhere-else" not in str(fake_model.headers[0])


def test_there_is_no_default_endpoint(fake_model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", fake_model.environment["PARLOUR_LLM_URL"])
    monkeypatch.delenv("PARLOUR_LLM_URL")
    with pytest.raises(UserError, match="set PARLOUR_LLM_URL"):
        talk()


def test_a_misspelt_setting_is_refused_by_name(fake_model):
    with pytest.raises(UserError, match="temprature"):
        talk(temprature=0.5)


def test_a_named_endpoint_has_its_own_key_and_models(fake_model, monkeypatch):
    monkeypatch.setenv("PARLOUR_LLM_LAB_URL", fake_model.environment["PARLOUR_LLM_URL"])
    monkeypatch.setenv("PARLOUR_LLM_LAB_KEY", "the-labs-key")
    monkeypatch.setenv("PARLOUR_LLM_LAB_MODELS", "small, large")
    talk(endpoint="lab", model="").reply("hi")
    assert fake_model.requests[0]["model"] == "small"
    assert fake_model.headers[0]["Authorization"] == "Bearer the-labs-key"
    with pytest.raises(UserError, match="offers only small, large"):
        talk(endpoint="lab", model="costly")


@pytest.mark.parametrize(
    ("response", "tries", "advice"),
    [
        (failure(401, f"Incorrect API key: {KEY[:12]}"), 1, "Check PARLOUR_LLM_KEY"),
        (failure(404), 1, "no such model"),
        (failure(429), 3, "rate limit"),
        (failure(429, code="insufficient_quota"), 3, "out of credit"),
        (failure(500, f"crashed on {KEY}"), 3, "answered 500. crashed on …"),
        (failure(400, code="context_length_exceeded"), 1, "Shorten the persona"),
        ((200, "<html>"), 1, "not a chat completion"),
        (completion("<think>Hmm", finish="length"), 1, "on thinking"),
        (completion(None, finish="content_filter"), 1, "withheld"),
    ],
)
def test_a_failure_is_retried_if_that_may_help_and_explained_without_the_key(
    fake_model, response, tries, advice
):
    fake_model.respond = lambda request: response
    with pytest.raises(UserError, match=advice) as raised:
        talk().reply("hi")
    assert len(fake_model.requests) == tries
    assert KEY[:12] not in str(raised.value)
    is_lasting = advice in ("Check PARLOUR_LLM_KEY", "no such model", "out of credit")
    assert str(raised.value).endswith(llm.LASTING) == is_lasting


def test_it_recovers_from_a_time_out_and_a_rate_limit(fake_model, monkeypatch):
    monkeypatch.setenv("PARLOUR_LLM_TIMEOUT", "0.5")
    fake_model.script += [5.0, failure(429)]
    assert talk().reply("hi") == "not bad, you?"


@pytest.mark.parametrize(
    "overfull",
    [
        failure(400, code="context_length_exceeded"),
        failure(400, "the request is too large", type="exceed_context_size_error"),
        failure(400, "This model's maximum context length is 2048 tokens."),
    ],
)
def test_the_oldest_lines_are_dropped_when_the_context_is_full(fake_model, overfull):
    fake_model.respond = lambda sent: overfull if len(sent["messages"]) > 7 else completion("ok")
    model = talk(persona="Be Jo.")
    model.recall([Line(n % 2 == 1, f"line {n}") for n in range(16)])
    assert model.reply("now") == model.reply("now") == "ok"
    kept = ["Be Jo.", "line 12", "line 13", "line 14", "line 15", "now"]
    assert [text for _, text in turns(fake_model.requests[-1])] == kept
    assert len(fake_model.requests) == 4


def test_it_takes_to_the_newer_name_for_the_length_when_told(fake_model):
    fake_model.script.append(failure(400, "Use 'max_completion_tokens' instead."))
    talk(max_tokens=50).reply("hi")
    assert fake_model.requests[1]["max_completion_tokens"] == 50
    assert "max_tokens" not in fake_model.requests[1]


def test_tokens_are_estimated_when_the_endpoint_keeps_no_count(fake_model):
    fake_model.script.append(completion(f"it is {KEY}", usage=None))
    model = talk(persona="x" * 400)
    assert KEY not in model.reply("hi")
    assert model.account.estimated
    assert model.account.tokens_in == 102
