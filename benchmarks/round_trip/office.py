"""Typesetting with LibreOffice and Chromium."""

import subprocess
import tempfile
from html import escape
from pathlib import Path

from benchmarks.harness import QUIET
from benchmarks.round_trip.books import Book, Look, Span
from dictionary.markup import Style

ONE_FACE = "Noto Sans Math"
"""A font with Latin letters, and neither a bold nor an italic."""

_CSS = {
    Look.RAISED: "vertical-align: super; font-size: 70%; line-height: 0",
    Look.LOWERED: "vertical-align: sub; font-size: 70%; line-height: 0",
    Look.UNDERLINED: "text-decoration: underline; font-variant-ligatures: none",
    Look.SPACED: "letter-spacing: .2em",
    Look.SMALL_CAPITALS: "font-variant: small-caps",
    Look.FAUX: f"font-family: '{ONE_FACE}'",
    Look.HIDDEN: "color: white",
}
_ODF = {
    Look.RAISED: 'style:text-position="super 58%"',
    Look.LOWERED: 'style:text-position="sub 58%"',
    Look.UNDERLINED: 'style:text-underline-style="solid" style:text-underline-width="auto"',
    Look.SPACED: 'fo:letter-spacing="2pt"',
    Look.SMALL_CAPITALS: 'fo:font-variant="small-caps"',
    Look.FAUX: f'fo:font-family="{ONE_FACE}"',
    Look.HIDDEN: 'fo:color="#ffffff"',
}
_NAMESPACES = {
    **{name: name for name in ("office", "style", "text")},
    "fo": "xsl-fo-compatible",
}


def chromium(books: list[Book], folder: Path) -> None:
    from tests import browser

    with browser.chromium() as launched:
        page = launched.new_page()
        for book in books:
            page.set_content(_html(book))
            page.pdf(path=folder / f"{book.name}.pdf", prefer_css_page_size=True)


def libreoffice(books: list[Book], folder: Path) -> None:
    sources = [folder / f"{book.name}.fodt" for book in books]
    for book, source in zip(books, sources, strict=True):
        source.write_text(_flat_odt(book), encoding="utf-8")
    with tempfile.TemporaryDirectory() as profile:
        options = [f"-env:UserInstallation={Path(profile).as_uri()}", "--headless", "--convert-to", "pdf"]
        subprocess.run(["soffice", *options, "--outdir", folder, *sources], check=True, **QUIET)


def _html(book: Book) -> str:
    def written(span: Span) -> str:
        rules = [
            f"font-family: '{book.native_font}'" if span.look is Look.NATIVE else _CSS.get(span.look, "")
        ]
        rules += ["font-weight: bold"] * (Style.BOLD in span.style)
        rules += ["font-style: italic"] * (Style.ITALIC in span.style)
        return f'<span style="{"; ".join(rules)}">{escape(span.text)}</span>'

    entries = "".join(f"<p>{''.join(map(written, entry))}</p>" for entry in book.entries)
    return f"""<style>
        @page {{size: A4; margin: 2cm}}
        * {{print-color-adjust: exact}}
        main {{font: 11pt/1.5 '{book.font}'; columns: 2; column-gap: 2em; text-align: justify}}
        p {{margin: 0; padding-inline-start: 1em; text-indent: -1em}}
        aside {{position: fixed; top: 9cm; left: 3cm; font-size: 70pt; color: #ccc; z-index: -1}}
        </style><aside>DRAFT</aside><main dir="{"rtl" if book.right_to_left else "ltr"}">{entries}</main>"""


def _flat_odt(book: Book) -> str:
    def font(name: str) -> str:
        return " ".join(f'{key}="{name}"' for key in _for_every_script("font-family"))

    def style_name(span: Span) -> str:
        return f"{span.look.name}{span.style.value}"

    def style(span: Span) -> str:
        rules = [font(book.native_font) if span.look is Look.NATIVE else _ODF.get(span.look, "")]
        rules += ['fo:font-weight="bold"'] * (Style.BOLD in span.style)
        rules += ['fo:font-style="italic"'] * (Style.ITALIC in span.style)
        opening = f'<style:style style:name="{style_name(span)}" style:family="text">'
        return f"{opening}<style:text-properties {' '.join(rules)}/></style:style>"

    def paragraph(entry: list[Span]) -> str:
        spans = (f'<text:span text:style-name="{style_name(s)}">{escape(s.text)}</text:span>' for s in entry)
        return f'<text:p text:style-name="entry">{"".join(spans)}</text:p>'

    names = (f'xmlns:{k}="urn:oasis:names:tc:opendocument:xmlns:{v}:1.0"' for k, v in _NAMESPACES.items())
    sizes = " ".join(f'{key}="11pt"' for key in _for_every_script("font-size"))
    mode = f'style:writing-mode="{"rl-tb" if book.right_to_left else "lr-tb"}"'
    return f"""<?xml version="1.0" encoding="UTF-8"?>
        <office:document {" ".join(names)} office:version="1.3"
            office:mimetype="application/vnd.oasis.opendocument.text">
        <office:automatic-styles>
        <style:style style:name="entry" style:family="paragraph">
        <style:paragraph-properties fo:margin-left="11pt" fo:text-indent="-11pt"
            fo:text-align="justify" {mode}/>
        <style:text-properties {font(book.font)} {sizes}/></style:style>
        {"".join(sorted({style(span) for entry in book.entries for span in entry}))}
        <style:page-layout style:name="page">
        <style:page-layout-properties fo:page-width="21cm" fo:page-height="29.7cm" fo:margin="2cm" {mode}>
        <style:columns fo:column-count="2" fo:column-gap="22pt"/></style:page-layout-properties>
        </style:page-layout></office:automatic-styles>
        <office:master-styles><style:master-page style:name="Standard" style:page-layout-name="page"/>
        </office:master-styles>
        <office:body><office:text>{"".join(map(paragraph, book.entries))}</office:text></office:body>
        </office:document>"""


def _for_every_script(name: str) -> list[str]:
    return [f"fo:{name}", f"style:{name}-asian", f"style:{name}-complex"]
