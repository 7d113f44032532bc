from django.urls import include, path

from analysis.annotation.views import (
    demo,
    disputes,
    from_file,
    library,
    public,
    results,
    setup,
    tagging,
)

of_a_study = [
    path("", setup.overview, name="study"),
    path("act/", setup.act, name="study-act"),
    path("codebook/", setup.codebook, name="study-codebook"),
    path("dialogues/", setup.dialogues, name="study-dialogues"),
    path("settings/", setup.settings, name="study-settings"),
    path("disputes/", disputes.disputes, name="study-disputes"),
    path("disputes/rule/", disputes.rule, name="study-rule"),
    path("report/", results.report, name="study-report"),
    path("report/basis/", results.choose_basis, name="study-basis"),
    path("publish/", public.publish, name="study-publish"),
    path("preview/", public.preview, name="study-preview"),
    path("withdraw/", public.withdraw, name="study-withdraw"),
    path("tables/<slug:key>.<slug:extension>", results.table_file, name="study-table"),
    path("ratings/<slug:shape>.csv", results.ratings_file, name="study-ratings"),
    path("bundle.json", results.bundle_file, name="study-bundle"),
]
of_a_link = [
    path("", tagging.home, name="annotate"),
    path("practice/", tagging.practice, name="annotate-practice"),
    path("next/", tagging.next_item, name="annotate-next"),
    path("more/", tagging.more, name="annotate-more"),
    path("save/", tagging.save, name="annotate-save"),
    path("<int:key>/", tagging.dialogue, name="annotate-dialogue"),
]
urlpatterns = [
    path("studies/", library.studies, name="studies"),
    path("studies/new/", library.new_study, name="study-new"),
    path("studies/import/", library.upload_bundle, name="study-import"),
    path("studies/file/", from_file.numbers_from_file, name="numbers-from-file"),
    path("studies/demo/", demo.demo, name="study-demo"),
    path("studies/figure.svg", results.figure, name="study-figure"),
    path("studies/annotators/<int:annotator_id>/", setup.annotator, name="study-annotator"),
    path("studies/<int:study_id>/", include(of_a_study)),
    path("reports/<slug:token>/", public.public_study, name="public-study"),
    path("annotate/<slug:token>/", include(of_a_link)),
]
