from mimetypes import guess_type

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from contest.manual.pages import FRONT_PAGE, contents, image_files, page_files, render_page


@login_not_required
@require_safe
def manual_page(request: HttpRequest, page: str = FRONT_PAGE) -> HttpResponse:
    if not (file := page_files().get(page)):
        raise Http404
    return render(
        request, "contest/manual.html", {"page": render_page(file), "contents": contents()}
    )


@login_not_required
@require_safe
@cache_control(max_age=3600)
def manual_image(request: HttpRequest, image: str) -> HttpResponse:
    if not (file := image_files().get(image)):
        raise Http404
    return HttpResponse(file.read_bytes(), content_type=guess_type(image)[0])
