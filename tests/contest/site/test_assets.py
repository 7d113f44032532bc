import gzip
import re
from http.client import HTTPConnection
from urllib.parse import urljoin

import pytest
from django.templatetags.static import static

from contest.site import assets

pytestmark = pytest.mark.once


@pytest.fixture
def get(server):
    http = HTTPConnection("127.0.0.1", server.port, timeout=20)

    def get(path, method="GET", **headers):
        http.request(method, path, headers={k.replace("_", "-"): v for k, v in headers.items()})
        answer = http.getresponse()
        answer.body = answer.read()
        return answer

    yield get
    http.close()


def test_all_that_a_page_names_or_imports_may_be_kept_for_good(get):
    named = re.findall(r'"(/static/[^"]+)"', get("/login/").body.decode())
    main = static("js/tagging/rating-page.js")
    imported = [urljoin(main, one) for one in re.findall(r'"(\./[^"]+)"', get(main).body.decode())]
    assert len(named) > 3 and len(imported) > 1
    for path in named + imported:
        assert get(path).headers["Cache-Control"] == "public, max-age=31536000, immutable"


def test_a_seats_script_comes_as_one_file_with_each_module_once_before_its_use(get):
    script = get(static("js/seat/main.js")).body.decode()
    assert not re.search("^import", script, re.MULTILINE)
    names = re.findall(r"^(?:export )?(?:async )?(?:const|let|function|class) (\w+)", script, re.M)
    assert len(names) == len(set(names))
    assert names.index("showTimeLeft") < names.index("Chat") < names.index("connection")


def test_a_script_is_zipped_only_for_whoever_asks(get, pytestconfig):
    content = (pytestconfig.rootpath / "static/js/forms.js").read_bytes()
    plain = get(static("js/forms.js"))
    assert (plain.body, plain.headers.get_content_type()) == (content, "text/javascript")
    assert gzip.decompress(get(static("js/forms.js"), Accept_Encoding="gzip").body) == content
    assert get(static("js/forms.js"), "HEAD").headers["Content-Length"] == str(len(content))


def test_no_other_address_is_kept_or_leads_out_of_the_folder(get):
    assert get("/static/js/forms.js").headers["Cache-Control"] == "no-cache"
    for path in ["/static/000000000000/js/forms.js", static("../pyproject.toml"), static("js")]:
        assert get(path).status == 404


def test_the_address_changes_when_any_file_does(monkeypatch):
    changed = assets._assets() | {"js/seat/diff.js": assets.Asset(b"text/javascript", b"")}
    monkeypatch.setattr(assets, "_assets", lambda: changed)
    assert not static("js/forms.js").startswith(assets._versioned_folder.__wrapped__())


def test_every_file_of_ours_is_of_a_kind_that_is_served(pytestconfig):
    files = [one for one in (pytestconfig.rootpath / "static").rglob("*") if one.is_file()]
    assert {one.suffix for one in files} <= assets.CONTENT_TYPES.keys()
