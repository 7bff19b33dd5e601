"""Markdown, with GitHub's tables. Code blocks, front matter, addresses and marks are hidden."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from html import unescape

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from iida_cache.document import Markup
from iida_cache.formats.markup.html import hide_html
from iida_cache.formats.markup.visible import UNFINISHED, VisibleCopy, line_starts
from iida_cache.frontend.source import Source

Rule = Callable[[StateInline, bool], bool]

# The parser would read these extensions as prose: front matter, display maths, and the fences of :::note.
_EXTENSIONS = re.compile(
    r"(?ms)\A(---|\+\+\+)[ \t]*\r?\n(?!\r?\n).{0,100000}?^(?:\1|\.\.\.)[ \t\r]*$|^\$\$[^$]{1,9999}\$\$|^:::[^\r\n]*"
)
# And these inside a line: a footnote's mark, [!NOTE], a heading's {#id}, and the tags of site generators.
_INLINE_EXTENSIONS = re.compile(r"\[\^[^\]\s]{1,30}\]:?|\[![A-Z]{3,9}\]|\{#[\w-]{1,80}\}|\{\{?[<%] [^{}\n]{1,300}\}\}?")
_RAW_ELEMENT = re.compile(r"(?i)<(script|style|title|textarea|pre|select|template|iframe|noscript|svg|math)>")
_PIECE = re.compile(r"[^|\s][^|\n]*|\|")
_MARKS = re.compile(r"[\\`*_\[\]<>|&~]")
_FILLER = "x"  # stands for all that is not HTML, when the HTML in the file is parsed


def source(text: str) -> Source:
    copy, lines, html = VisibleCopy(text), line_starts(text), [_FILLER] * len(text)
    copy.hide(0, len(text))
    cursor, stop, parsed = 0, 0, re.sub("\r(?!\n)", "\n", text.replace("\0", "\ufffd"))  # as the parser does
    for token in _parser().parse(_EXTENSIONS.sub(lambda found: re.sub("[^\r\n]", " ", found[0]), parsed)):
        if token.map:
            cursor, stop = max(cursor, lines[token.map[0]]), lines[token.map[1]]
        if token.type in ("inline", "html_block") and (places := [*_places(parsed, token.content, cursor, stop)]):
            _read_inline(copy, token, places, html)
            if (cursor := max(places) + 1) < len(text):
                copy.end_line(cursor, min(cursor + 2, stop) if text[cursor] in "\r\n" else cursor + 1)
    hide_html(copy, "".join(html))
    for mark in _INLINE_EXTENSIONS.finditer(text):
        copy.hide(*mark.span())
    return Source(text, markup=Markup(copy.finished(), escaped))


def escaped(word: str) -> str:
    return _MARKS.sub(r"\\\g<0>", word)


def _places(text: str, content: str, cursor: int, stop: int) -> Iterator[int]:
    """Yield the offset in the text of each character of a block's content, which lacks indents and the > of quotes."""
    done = 0
    for piece in _PIECE.finditer(content):
        if (start := text.find(piece[0], cursor, stop)) < 0:
            break
        yield from [min(cursor, start)] * (piece.start() - done)
        yield from range(start, cursor := start + len(piece[0]))
        done = piece.end()


def _read_inline(copy: VisibleCopy, block: Token, places: list[int], html: list[str]) -> None:
    """Show a block's content, and then hide the markup inside it."""

    def span(start: int, end: int) -> tuple[int, int]:
        return places[min(start, len(places) - 1)], places[min(end, len(places)) - 1] + 1

    for place in places:
        copy.show(place, place + 1)
    notes = block.type == "inline" and not re.search("[。．]", block.content)  # then each line is an item
    for wrap in re.finditer(r"[ \t]*+(\n)[ \t]*+|[ \t]++", block.content[: len(places)]):
        if wrap[1]:
            start, end = places[wrap.start()], places[wrap.end()]
            ends = notes and not UNFINISHED.search(copy.text[max(start - 2, 0) : start])
            (copy.end_line if ends else copy.wrap)(start, end)
    if block.type == "html_block":
        for place in places:
            html[place] = copy.text[place]
    closed = {*re.findall(r"</(\w+)", block.content)}
    for token in block.children or ():
        if "span" not in token.meta:
            continue
        start, end = span(*token.meta["span"])
        if token.type == "html_inline":
            if not (raw := _RAW_ELEMENT.match(token.content)) or raw[1] in closed:  # or else it is only mentioned
                html[start:end] = copy.text[start:end]
        elif token.type in ("softbreak", "hardbreak"):
            if token.type == "hardbreak":
                copy.end_line(start, start + 1)
        elif token.type == "text_special":
            copy.decode(start, end, unescape(token.content))
        elif token.type == "code_inline":
            copy.hide(start, start + len(token.markup), opening=True)
            copy.hide(end - len(token.markup), end)
            copy.code(start + len(token.markup), end - len(token.markup))
        elif token.type == "link_open":
            copy.hide(start, start + 1, opening=True)
            copy.hide(span(token.meta["label_end"], len(places))[0], end)
        elif token.type != "text" or not token.content or token.meta.get("doubled"):  # emphasis, or an image
            copy.hide(start, end, opening=token.meta.get("opens", False))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["text_join", "fragments_join"])
    ruler = parser.inline.ruler
    for name, rule in zip(ruler.get_active_rules(), ruler.getRules(""), strict=True):
        ruler.at(name, _with_positions(name, rule))
    return parser


def _with_positions(name: str, rule: Rule) -> Rule:
    """The parser gives the lines of blocks only, so each inline rule is made to note what its tokens cover."""

    def noting(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens) + bool(state.pending)
        if not (matched := rule(state, silent)) or silent or not (tokens := state.tokens[count:]):
            return matched
        if name in ("emphasis", "strikethrough"):  # a token for each mark
            doubled = state.src.startswith(
                ("**", "~~"), start
            )  # meant as emphasis, even where 「 keeps it from pairing
            for token in tokens:
                opens = bool(state.delimiters) and state.delimiters[-1].open and not state.delimiters[-1].close
                token.meta.update(span=(start, start := start + len(token.content)), opens=opens, doubled=doubled)
        else:
            tokens[0].meta["span"] = start, state.pos
            if name in ("link", "autolink"):
                is_link = name == "link"
                tokens[0].meta["label_end"] = (
                    state.md.helpers.parseLinkLabel(state, start) if is_link else state.pos - 1
                )
        return matched

    return noting
