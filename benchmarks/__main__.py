import os
import time
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.harness import Run, in_fresh_process, write_page

RESULTS = Path(__file__).resolve().parent / "results"
NAMES = (
    "replay",
    "kernels",
    "estimators",
    "own_policy",
    "scaling",
    "first_use",
    "service",
    "table_reader",
    "yahoo_reader",
    "yahoo_workflow",
    "experiments",
    "decisions",
    "log_checks",
    "pages",
)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option("--quick", is_flag=True, help="Tiny sizes, to check that the benchmarks run.")
@click.option(
    "--output",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=RESULTS,
    help="The folder for the pages, in place of benchmarks/results.",
)
def main(names: tuple[str, ...], quick: bool, output: Path) -> None:
    """Run the named benchmarks, or all of them, and write a page for each."""
    if quick and output == RESULTS:
        raise click.UsageError(
            "--quick would replace the pages in benchmarks/results with meaningless figures. "
            "Add --output with another folder."
        )
    output.mkdir(parents=True, exist_ok=True)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    failed = []
    for name in names or NAMES:
        began = time.perf_counter()
        try:
            with TemporaryDirectory() as scratch:
                in_fresh_process(write_page, name, Run(quick, Path(scratch), output))
            click.echo(f"{output / name}.md ({time.perf_counter() - began:.0f} s)")
        except Exception:
            traceback.print_exc()
            failed.append(name)
    if failed:
        raise click.ClickException(
            "Some benchmarks failed, so their pages were not written. Fix the errors above, then "
            f"run: python -m benchmarks {' '.join(failed)}"
        )


if __name__ == "__main__":
    main()
