"""The readers, by the name that `--format` gives them. A new one is a file and a line here."""

from typing import Any

from winohunt.winograd.problems.readers import dpr, gap, hugging_face, own, superglue, winogrande, wsc_xml
from winohunt.winograd.problems.readers.base import FileFormat, Layout

# A row is read by the first layout that its columns match.
READERS: dict[str, FileFormat | Layout[Any]] = {
    "xml": wsc_xml.FORMAT,
    "dpr": dpr.FORMAT,
    "winohunt": own.LAYOUT,
    "winogrande": winogrande.LAYOUT,
    "huggingface": hugging_face.LAYOUT,
    "superglue": superglue.LAYOUT,
    "gap": gap.LAYOUT,
}
