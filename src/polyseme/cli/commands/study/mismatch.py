"""`polyseme study mismatch`."""

from typing import TYPE_CHECKING

from polyseme.cli import options, study_options
from polyseme.cli.search_options import IndexFolder, TopicFields

if TYPE_CHECKING:
    from polyseme.studies.report import Advance, Report


def command(
    index: IndexFolder,
    queries: study_options.Queries,
    judgments: study_options.JudgmentsFile,
    topic_fields: TopicFields = None,
    output: study_options.Folder = study_options.FOLDER,
    format: options.TableOrJsonl = "table",
    quiet: options.Quiet = False,
) -> None:
    """Will senses help on this collection, and for which queries? (Krovetz and Croft)"""
    from polyseme.studies.mismatch import study

    def run(advance: "Advance") -> "Report":
        testbed = study_options.read_testbed(index, queries, judgments, topic_fields)
        return study(testbed, advance)

    study_options.publish("mismatch", run, output, [queries, judgments], format, quiet)
