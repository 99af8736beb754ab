"""A hash of what some source files mean, and of all that they import, however indirectly.

Neither numba nor Snakemake notices an edit to an imported module; both are keyed on this.
Comments, docstrings and layout do not count, nor do installed packages other than rebandit.
"""

import ast
import hashlib
import re
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

_SOURCE_ROOT = Path(__file__).parents[2]
_OWN_PACKAGES = ("rebandit", "rebandit_papers")
_OWN_FOLDERS = [_SOURCE_ROOT / name for name in _OWN_PACKAGES]
# Python runs these on the way to any module below them, but they only make names available.
_LISTS = {_SOURCE_ROOT / "rebandit" / folder / "__init__.py" for folder in ("", "policies")}
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
# By name, as one Python may draw on several: those of the system, the user and an environment.
_INSTALLED = {"site-packages", "dist-packages"}
# With one of these words, code may reach a definition that it does not name.
_REFLECTION = re.compile(
    r"\b(globals|locals|vars|eval|exec|getattr|modules|import_module|__import__|inspect|metaclass|"
    r"__subclasses__|__init_subclass__|\w*pickle|joblib|dill|\w*load\w*)\b"
)
# Any other decorator may enter its definition in a table.
_PLAIN_DECORATOR = re.compile(r"(\w+\.)?(dataclass|n?jit|(lru_)?cache)\b")


class _Import(NamedTuple):
    """`from module import name`, or with no name `import module`; `level` counts leading dots."""

    module: str
    name: str = ""
    level: int = 0


def fingerprint(*files: Path) -> str:
    """Sixteen hex digits that change when the meaning of the files, or of their imports, does."""
    digests = sorted(_parsed(path)[0] for path in dependencies(*files))
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


def fingerprint_of(file: Path, names: str) -> str:
    """That of a user's file, less the functions and classes that `names` surely cannot reach."""
    imported = dependencies(file) - {file.absolute()}
    helpers = (path for path in imported if not any(map(path.is_relative_to, _OWN_FOLDERS)))
    try:
        body = without_docstrings(file.read_bytes()).body
    except (SyntaxError, ValueError):
        return fingerprint(file)
    used, words = "", set[str]()
    while words != (words := set(re.findall(r"\w+", f"{names} {used}"))):
        used = "\n".join(ast.unparse(each) for each in body if not _is_unused(each, words))
    if any(map(_REFLECTION.search, [used, *(path.read_text("latin-1") for path in helpers)])):
        return fingerprint(file)
    return hashlib.sha256((used + fingerprint(*imported)).encode()).hexdigest()[:16]


def _is_unused(node: ast.stmt, words: set[str]) -> bool:
    if isinstance(node, ast.If):
        return ast.unparse(node.test) == "__name__ == '__main__'" and not node.orelse
    if not isinstance(node, ast.FunctionDef | ast.ClassDef) or node.name in {*words, "__getattr__"}:
        return False
    return all(_PLAIN_DECORATOR.match(ast.unparse(each)) for each in node.decorator_list)


def dependencies(*files: Path) -> set[Path]:
    """The files themselves and the modules that they reach."""
    found: set[Path] = set()
    waiting = [path.absolute() for path in files]
    folders = _user_folders(waiting)
    while waiting:
        path = waiting.pop()
        if path not in found:
            found.add(path)
            waiting += (file for each in _parsed(path)[1] for file in _files(each, path, folders))
    return found


def without_docstrings(source: str | bytes) -> ast.Module:
    """The syntax tree of some source, less every string that stands alone as a statement."""
    tree = ast.parse(source)
    for node in _statements(tree):
        if body := getattr(node, "body", None):
            body[:] = [each for each in body if not _is_text(each)] or [ast.Pass()]
    return tree


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """The node and the statements in it: a tenth of what `ast.walk` would visit."""
    yield node
    for field in ("body", "orelse", "handlers", "finalbody", "cases"):
        for child in getattr(node, field, ()):
            yield from _statements(child)


def _is_text(statement: ast.AST) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _parsed(path: Path) -> tuple[bytes, set[_Import]]:
    """A file's digest and imports."""
    return _parse(path.read_bytes())


@cache
def _parse(source: bytes) -> tuple[bytes, set[_Import]]:
    try:
        tree = without_docstrings(source)
    except (SyntaxError, ValueError):  # whoever runs the file will say what is wrong with it
        return hashlib.sha256(source).digest(), set()
    imports = {each for node in _statements(tree) for each in _imports(node)}
    if b"import_module" in source or b"__import__" in source:
        imports |= {each for node in ast.walk(tree) for each in _imports_by_call(node)}
    return hashlib.sha256(ast.dump(tree, annotate_fields=False).encode()).digest(), imports


def _imports(node: ast.AST) -> Iterator[_Import]:
    if isinstance(node, ast.Import):
        yield from (_Import(alias.name) for alias in node.names)
    if isinstance(node, ast.ImportFrom):
        yield from (_Import(node.module or "", alias.name, node.level) for alias in node.names)


def _imports_by_call(node: ast.AST) -> Iterator[_Import]:
    match node:
        case ast.Call(function, [ast.Constant(str(name)), *_]):
            if ast.unparse(function).endswith(("import_module", "__import__")):
                module = name.lstrip(".")
                yield _Import(module, level=len(name) - len(module))


def _user_folders(files: list[Path]) -> tuple[Path, ...]:
    """Where the imports of users' files are looked for: beside them, here, and on Python's path."""
    beside = [_package_root(path) for path in files] + [path.parent for path in files]
    folders = dict.fromkeys([*beside, Path.cwd(), *(Path(each).absolute() for each in sys.path)])
    return tuple(
        folder
        for folder in folders
        if not folder.is_relative_to(_STANDARD_LIBRARY) and _INSTALLED.isdisjoint(folder.parts)
    )


def _package_root(path: Path) -> Path:
    return next(folder for folder in path.parents if not (folder / "__init__.py").is_file())


@cache
def _files(imported: _Import, importer: Path, folders: tuple[Path, ...]) -> list[Path]:
    """The source files that one import runs, if they are ours or the user's."""
    parts = tuple(filter(None, imported.module.split(".")))
    roots: Sequence[Path]
    if imported.level:
        roots = importer.parents[imported.level - 1 : imported.level]
    elif parts[0] in _OWN_PACKAGES:
        roots = [_SOURCE_ROOT]
    elif any(map(importer.is_relative_to, _OWN_FOLDERS)):
        roots = []
    else:
        own_package = _package_root(importer) / parts[0]
        roots = [own_package.parent] if own_package in importer.parents else folders
    return [file for root in roots for file in _files_under(root, parts, imported.name)]


@cache
def _files_under(root: Path, parts: tuple[str, ...], name: str) -> list[Path]:
    if name and any(path.is_file() for path in _candidates(root.joinpath(*parts, name))):
        parts = (*parts, name)
    packages = (root.joinpath(*parts[:depth], "__init__.py") for depth in range(1, len(parts)))
    on_the_way = [path for path in packages if path not in _LISTS]
    return list(filter(Path.is_file, [*on_the_way, *_candidates(root.joinpath(*parts))]))


def _candidates(stem: Path) -> tuple[Path, ...]:
    """A package that imports lazily lists those imports in its stub."""
    return Path(f"{stem}.py"), stem / "__init__.py", stem / "__init__.pyi"
