"""Who may use each route. The walk fails for a route that is missing here.

`name:thing` takes the route's ids from that thing in world.py, and not from the played contest.
"""

from django.urls import get_resolver

ANYONE = "anyone"
DEMO = "anyone, but only under `parlour demo`"
ORGANISERS = "any organiser, who finds nothing of another's"
OWNER = "the organisers of the contest, or the owner of the study, transcript or job"
ADMINISTRATOR = "the first account"
TOKEN = "whoever sends a token of one of the study's organisers; a log-in is not enough"
LINK = "whoever holds a link of the kind after the colon"

PAGES = {
    ANYONE: "home health login manual manual-image openapi-page openapi-document study-figure",
    DEMO: "demo study-demo",
    ADMINISTRATOR: """
        backups download-backup endpoints endpoint endpoint-models endpoint-test endpoint-remove
    """,
    ORGANISERS: """
        api-tokens api-revoke
        logout contests new-contest new-open-study pmi-workbench across
        studies study-new study-import reading-new numbers-from-file
        transcripts transcript-details transcript-rule transcript-export transcript-delete
        transcript-upload transcript-preview across-file across-chart
    """,
    OWNER: """
        job contest-settings people add-list sheets link remove-participant
        organisers remove-organiser withdraw-invitation
        control-room schedule act audit-log typist projector pairing player paper-ballot
        open-study:open members:open handle-report:open
        study-conditions:open study-questions:open study-texts:open study-recruitment:open
        study-analysis:open study-weights:open question-preview:open edit-conditions:open
        edit-questions:open edit-contrasts:open duplicate-study:open study-file:open
        games-file:open planner:open
        answers-file:open consents-file:open payments-file:open audit-file
        preflight entry:llm entry-status:llm entry-chat:llm entry-llm:llm llm-usage:llm
        llm-models:llm llm-preview:llm llm-record:llm entry-megahal:megahal megahal-change:megahal
        selection:draft selection-act:draft selection-answers:draft selection-download:draft
        results results-chart results-preview results-publish results-withdraw reasons reason
        archive-pack archive-file results-file:json ranking-file log-file
        study study-act study-annotator study-codebook study-dialogues study-settings
        study-disputes study-rule study-report study-basis study-table:tables study-ratings
        study-bundle study-models:reading model-rater:reading model-record:reading
        study-publish study-preview study-withdraw
        study-readers:reading reader-recruitment:reading readers-file:reading
        reader-payments:reading study-rates:reading
        transcript transcript-lines transcript-replay transcript-file
    """,
    TOKEN: """
        api-list api-create api-progress:open api-open:open api-stop:open api-admit:open
        api-end:open api-lock:open api-unlock:open api-archive:open api-download:open
    """,
    LINK: """
        welcome:invitation seat:seat wheel:seat watch:projector join:door score:scorer
        public-results:publication public-chart:publication public-study:report
        annotate:annotator annotate-practice:annotator annotate-next:annotator
        annotate-more:annotator annotate-save:annotator annotate-dialogue:annotator
        read:readers-door reader:reader
    """,
}

# By pattern: the kinds of link that open it.
SOCKETS = {"seat/<slug:token>/": ["seat"], "watch/<str:token>/": ["projector", "pairing"], "": []}

DECLARED = {
    name: (rule, thing)
    for rule, entries in PAGES.items()
    for name, _, thing in (entry.partition(":") for entry in entries.split())
}


def page_routes(patterns=None, outer=()):
    """Each route's name, its arguments' names, and its view."""
    for route in patterns or get_resolver().url_patterns:
        arguments = (*outer, *route.pattern.regex.groupindex)
        if hasattr(route, "url_patterns"):
            yield from page_routes(route.url_patterns, arguments)
        else:
            yield route.name, arguments, route.callback
