from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from analysis.annotation.demo import demo_annotator, demo_study
from analysis.models import Transcript
from analysis.transcripts.live import catch_up
from contest.access import number_in, organiser
from judging.demo.guests import for_visitors


@for_visitors
@require_POST
def demo(request: HttpRequest) -> HttpResponse:
    visitor, action = organiser(request), request.POST.get("action")
    if action not in ("tag", "replay"):
        return redirect(demo_study(visitor))
    if "game" not in request.POST:
        return redirect(demo_annotator(visitor))
    if not (played := _transcript_of(visitor, number_in(request.POST["game"]))):
        messages.info(request, "That game has no lines to show. Play again, and type something.")
        return redirect("demo")
    if action == "replay":
        return redirect("transcript-replay", played.pk)
    return redirect(demo_annotator(visitor, played))


def _transcript_of(visitor: User, game_id: int) -> Transcript | None:
    catch_up(visitor)
    own = Transcript.objects.filter(contest=game_id, contest__organisers=visitor)
    return own.filter(dialogues__utterances__isnull=False).first()
