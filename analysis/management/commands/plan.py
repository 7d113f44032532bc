from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analysis.rankings.experiment.planner import (
    AssumptionsForm,
    SizePlan,
    comparisons_to_plan,
    plan_for,
)
from bots.errors import UserError
from contest.commands import ParlourCommand, add_json_option, progress_bar
from contest.files.input_file import InputFile
from judging.design.file import read_study_file


class Command(ParlourCommand):
    help = "Say how many people an open study needs, checked by simulation."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the study's TOML file")
        for name, field in AssumptionsForm.base_fields.items():
            about = f"{field.label}; default {field.initial}"
            parser.add_argument(f"--{name}", default=field.initial, metavar="N", help=about)
        add_json_option(parser)

    def handle(self, *arguments: Any, **options: Any) -> None:
        form = AssumptionsForm(options)
        for name, errors in form.errors.items():
            raise UserError(f"--{name}: {errors[0]}")
        source = InputFile.open(options["file"])
        file = read_study_file(source.text, str(options["file"]))
        comparisons, plans = comparisons_to_plan(file), list[SizePlan]()
        with progress_bar() as progress:
            for comparison in comparisons:
                progress(len(plans) / len(comparisons), comparison.name)
                plans.append(plan_for(file, comparison, form.cleaned_data))
        document = {
            "people": max(plan.needed.people for plan in plans),
            "assumed": form.cleaned_data,
            "comparisons": [
                {"name": plan.comparison.name, "rates": plan.rates} | plan.needed._asdict()
                for plan in plans
            ],
        }
        self.report(options, document, "\n\n".join("\n".join(plan.sentences) for plan in plans))
