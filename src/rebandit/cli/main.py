"""The `rebandit` command: its subcommands, and how it ends when something goes wrong."""

import os
import signal
import sys
from typing import Any, NoReturn

import click

from rebandit import __version__
from rebandit._utils.formatting import narrowed, printable
from rebandit.cli.commands import demo, evaluate, inspect, train
from rebandit.errors import InputError


class _Commands(click.Group):
    """Turns a refusal into one message and exit status 1."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (InputError, FloatingPointError) as error:
            message = "\n".join(map(printable, narrowed(str(error)).split("\n")))
            raise click.ClickException(message) from None
        except MemoryError:
            raise click.ClickException("out of memory. Use fewer features or events.") from None


@click.group(
    "rebandit",
    cls=_Commands,
    commands=[evaluate, inspect, train, demo],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="rebandit")
def cli() -> None:
    """Estimate from a log of past events what a bandit policy would have earned.

    Try `rebandit demo`. With a log of your own, check how it is read with `rebandit inspect LOG`,
    then run `rebandit evaluate LOG`, and `rebandit train LOG` for the policy to deploy.
    """


def main() -> None:
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, _interrupted)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    cli(prog_name="rebandit")


def _interrupted(*_: object) -> NoReturn:
    # The compiler's callbacks swallow a KeyboardInterrupt, and threads would be waited for. Leaving
    # at once is safe, since every file is written under another name and then renamed.
    os.write(2, b"\r\x1b[K" * os.isatty(2) + b"Interrupted.\n")
    os._exit(130)
