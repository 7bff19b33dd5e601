"""A self-contained HTML page that links each omitted argument to its antecedent and shows the cache's contents."""

import json
from base64 import b64encode
from hashlib import sha256
from typing import Any

from iida_cache.api.analysis import Analysis, html_view
from iida_cache.formats.records import Record
from iida_cache.formats.writers.base import Writer
from iida_cache.restore.html_assets import SCRIPT, STYLE
from iida_cache.restore.html_view import escaped

_LEGEND = """<p class="legend"><span><span class="antecedent" style="--hue:212">antecedent</span></span>
<span><span class="mention" style="--hue:212">same entity</span></span>
<span><span class="zero" style="--hue:212">omitted argument<small>score</small></span></span>
<span><span class="zero exophor">not in the text</span></span>
<span><span class="predicate">predicate</span></span></p>"""


class HtmlWriter(Writer):
    needs_trace = True

    def header(self) -> str:
        # As a second defence after escaping, the browser may run only our own script and fetch nothing.
        digest = b64encode(sha256(SCRIPT.encode()).digest()).decode()
        return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; \
script-src 'sha256-{digest}'">
<title>Omitted arguments</title>
<style>:root {{ color-scheme: light dark }} body {{ max-width: 68rem; margin: 1.5rem auto; padding: 0 1.5rem }}\
{STYLE}</style>
<script>{SCRIPT}</script>
<body class="iida-cache">
<header><h1>Omitted arguments</h1>{_LEGEND}</header>
"""

    def render(self, analysis: Analysis, record: Record, number: int) -> str:
        notes = "".join(
            f"<span>{escaped(name)}: {escaped(_plain(value))}</span>" for name, value in record.fields.items()
        )
        heading = f"<h2>{escaped(str(analysis.id))}{notes}</h2>\n" if self.several or record.fields else ""
        return f"<article>\n{heading}{html_view(analysis).html()}</article>\n"

    def footer(self) -> str:
        return "</body>\n</html>\n"


def _plain(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
