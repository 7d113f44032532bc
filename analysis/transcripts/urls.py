from django.urls import path

from analysis.transcripts.views import browser, imports, transcript

urlpatterns = [
    path("", browser.browse, name="transcripts"),
    path("details/", browser.edit_details, name="transcript-details"),
    path("rule/", browser.edit_rule, name="transcript-rule"),
    path("export/", browser.export_transcripts, name="transcript-export"),
    path("delete/", browser.delete, name="transcript-delete"),
    path("import/", imports.upload, name="transcript-upload"),
    path("import/<slug:batch>/", imports.preview, name="transcript-preview"),
    path("files/<int:file_id>/", imports.original, name="transcript-file"),
    path("<int:transcript_id>/", transcript.read, name="transcript"),
    path("<int:transcript_id>/lines/", transcript.edit_lines, name="transcript-lines"),
    path("<int:transcript_id>/replay/", transcript.replay, name="transcript-replay"),
]
