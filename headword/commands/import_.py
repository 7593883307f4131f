"""`headword import`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from dictionary.wording import counted, named
from headword import options
from headword.summaries import asking_if_dear, report_drafting
from headword.terminal import AsJson, progress_bars, say


def run(
    source: options.Source,
    name: Annotated[str, Option(help="The dictionary's name.")],
    pages: options.Pages = None,
    intro: options.Intro = None,
    model: options.Model = None,
    fields_model: options.FieldsModel = None,
    alphabet: options.Alphabet = None,
    language: options.Languages = None,
    order: options.Order = None,
    right_to_left: options.RightToLeft = None,
    guidelines: options.Guidelines = None,
    prefix: options.Prefix = None,
    first_number: options.FirstNumber = None,
    max_cost: options.MaxCost = None,
    flex: options.Flex = None,
    concurrency: options.Concurrency = None,
    fallback: options.Fallback = None,
    voter: options.Voter = None,
    base_url: options.BaseUrl = None,
    plain_text: options.PlainText = None,
    pdf_text: options.PdfText = None,
    ocr_hint: options.OcrHint = None,
    mdf_guidelines: options.MdfGuidelines = None,
    intro_with_fields: options.IntroWithFields = None,
    rules: Annotated[Path | None, Option(metavar="FILE", help="Parse rules that you have checked.")] = None,
    drafts: Annotated[
        Path | None, Option(metavar="PATH", help="Existing transcripts and MDF, to be shown as drafts.")
    ] = None,
    corrected: Annotated[
        Path | None, Option(metavar="PATH", help="Existing transcripts and MDF, to count as corrected.")
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Take these scans in place of known pages'. Their corrections stay.")
    ] = False,
    wait: Annotated[bool, Option(help="Draft the pages now; otherwise the backend does.")] = True,
    settings_file: options.SettingsFile = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Add scans to a dictionary in Label Studio, and draft them.

    It is safe to repeat: it goes on where it stopped, and adds further pages or volumes. The settings that
    you give are stored.

    \b
    Example:
      headword import book.pdf --name Yuanga --pages 97-123 --intro 1-5 --language Yuanga:nua
    """
    from headword.jobs.import_ import import_dictionary

    changes = options.settings_changes(
        settings_file,
        model=model,
        fields_model=fields_model,
        alphabet=alphabet,
        languages=language,
        order=order,
        right_to_left=right_to_left,
        guidelines=guidelines,
        max_cost=max_cost,
        flex=flex,
        concurrency=concurrency,
        fallback_models=fallback,
        voters=voter,
        base_url=base_url,
        plain_text=plain_text,
        pdf_text=pdf_text,
        ocr_hint=ocr_hint,
        mdf_guidelines=mdf_guidelines,
        intro_with_fields=intro_with_fields,
    )
    with progress_bars() as progress:
        result = import_dictionary(
            *(source, name, workspace, changes, progress),
            pages=pages,
            intro=intro,
            prefix=prefix,
            first_number=first_number,
            rules=rules,
            drafts=drafts,
            corrected=corrected,
            replace=replace,
            wait=wait,
            announce=say,
            on_estimate=asking_if_dear(),
        )
    added = counted(len(result.added), "page")
    replaced = f"{counted(len(result.replaced), 'scan')} replaced, " if result.replaced else ""
    if result.left_out:
        say(f"Not imported, since they are no PDF or image: {named(result.left_out)}.")
    summary = f"{result.name}: {added} added, {replaced}{result.drafted} drafted. Open {result.url}"
    report_drafting(result, summary, as_json)
