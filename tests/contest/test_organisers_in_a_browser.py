import shutil

from playwright.sync_api import expect

from contest.backup import shelf
from contest.backup.archive import is_backup
from tests.browsers import assert_accessible, log_in
from tests.factories import PASSWORD, make_contest


def test_a_colleague_joins_by_link_and_only_the_administrator_gets_backups(
    server, organiser, new_page, run_jobs
):
    contest = make_contest(organiser, name="Spring contest", draw=False)
    page, colleague = new_page(), new_page()
    log_in(page, server.venue_url, organiser)
    page.goto(f"{server.venue_url}/contests/{contest.pk}/organisers/")
    page.get_by_role("button", name="Invite a co-organiser").click()
    colleague.goto(page.get_by_label("Invitation 1", exact=True).input_value())
    assert_accessible(page)

    colleague.get_by_label("Username").fill("colleague")
    for field in colleague.get_by_label("Password").all():
        field.fill(PASSWORD)
    with colleague.expect_request(lambda request: request.method == "POST") as sent:
        colleague.get_by_role("button", name="Create the account").click()
    assert sent.value.headers["referer"] == f"{server.venue_url}/"
    expect(colleague.get_by_role("heading", level=1)).to_have_text("Spring contest")
    expect(colleague.get_by_role("link", name="Backups")).to_have_count(0)

    shutil.rmtree(shelf.folder(), ignore_errors=True)
    page.get_by_role("link", name="Backups").click()
    page.get_by_role("button", name="Back up now").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert is_backup(download.value.path())
    assert_accessible(page)
