"""Executing a notebook to an HTML page that needs no network."""

import html
import re
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from traitlets.config import Config

from rebandit._utils.files import write_text

# nbconvert's full templates fetch their scripts from the web, so the bare one gets this frame.
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; color: #222; background: white;
       max-width: 66rem; margin: 2rem auto; padding: 0 1rem; }}
h2 {{ margin-top: 2.5rem; border-bottom: 1px solid #ddd; }}
img {{ max-width: 100%; height: auto; }}
table {{ border-collapse: collapse; font-size: 13px; margin: 1rem 0; }}
th, td {{ padding: 0.25rem 0.6rem; border-bottom: 1px solid #ddd; vertical-align: top; }}
th {{ text-align: left; }}
.output_subarea, .input_area {{ overflow-x: auto; }}
.input_area pre {{ margin: 0.8rem 0 0.2rem; color: #777; font-size: 12px; }}
blockquote {{ margin: 0.8rem 0; padding: 0.1rem 0.8rem; border-left: 4px solid #e69f00; }}
.anchor-link, .prompt {{ display: none; }}
</style>
</head>
<body>
{body}
</body>
</html>
"""


def execute_to_html(notebook: Path | str, page: Path | str) -> None:
    """Run the notebook on the working folder's paper_outputs/, for a page two folders below."""
    document = nbformat.read(notebook, as_version=4)
    body = execute(document, Path()).replace('href="../', 'href="../../')
    write_page(document, re.sub(r'href="(\w+)\.ipynb', r'href="\1.html', body), page)


def execute(document: nbformat.NotebookNode, folder: Path) -> str:
    """Fill in the notebook's outputs by running it in a folder, and return it as HTML."""
    with tempfile.TemporaryDirectory() as sockets:
        # Private socket files in place of TCP ports, which kernels that start together race for.
        config = Config(KernelManager={"transport": "ipc", "ip": f"{sockets}/kernel"})
        NotebookClient(document, config=config, record_timing=False).execute(cwd=str(folder))
    return HTMLExporter(template_name="basic").from_notebook_node(document)[0]


def write_page(document: nbformat.NotebookNode, body: str, page: Path | str) -> None:
    title = document.cells[0].source.partition("\n")[0].lstrip("# ")
    write_text(_PAGE.format(title=html.escape(title), body=body), page)
