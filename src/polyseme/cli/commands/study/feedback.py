"""`polyseme study feedback`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from polyseme.cli import options, study_options
from polyseme.cli.search_options import IndexFolder, TopicFields

if TYPE_CHECKING:
    from polyseme.studies.report import Advance, Report


def command(
    index: IndexFolder,
    queries: study_options.Queries,
    judgments: study_options.JudgmentsFile,
    judged: Annotated[int, Option(min=1, metavar="N", help="Documents that the user judges.")] = 15,
    model: Annotated[
        str | None,
        Option(
            "--model",
            "-m",
            metavar="MODEL",
            help="The rival. If not given, the paper's method, trained on WordNet's examples.",
        ),
    ] = None,
    topic_fields: TopicFields = None,
    output: study_options.Folder = study_options.FOLDER,
    format: options.TableOrJsonl = "table",
    quiet: options.Quiet = False,
) -> None:
    """Relevance feedback with all synonyms, and with disambiguated ones (Ureña and others)."""
    from polyseme.studies.feedback import study
    from polyseme.tagging.tagger import Tagger

    def run(advance: "Advance") -> "Report":
        rival = Tagger(model) if model else None
        testbed = study_options.read_testbed(index, queries, judgments, topic_fields)
        return study(testbed, rival, judged, advance)

    study_options.publish("feedback", run, output, [queries, judgments], format, quiet)
