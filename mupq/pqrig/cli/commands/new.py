"""Start an implementation, a backend or a board."""

import shlex
from pathlib import Path

import click

from pqrig import options, scaffold
from pqrig.catalog import TREE, load_catalog
from pqrig.cli.console import say
from pqrig.errors import InputError
from pqrig.kinds import SCHEME_KINDS
from pqrig.scaffold import from_tree

_KINDS = {each.word: each for each in SCHEME_KINDS.values()}


@click.command("new")
@click.argument("kind", type=click.Choice(["implementation", "backend", "board"]))
@click.argument("name")
@click.option("--like", metavar="NAME", help="The implementation or board to start from.")
@click.option(
    "--kind", "word", type=click.Choice(list(_KINDS)), default="sign", help="Of a new scheme."
)
@click.option(
    "--from", "source", type=options.FOLDER, help="A source tree to draft a manifest for."
)
@click.option("--root", type=options.FOLDER, default=".", help="The tree to add to.  [default: .]")
def command(
    kind: str, name: str, like: str | None, word: str, source: str | None, root: str
) -> None:
    """Writes one new folder that works as it is, and prints its path.

    \b
    pqrig new implementation ml-dsa-44/mine   replaces files of a family
    pqrig new implementation my-scheme/ref    a plain folder for a new scheme
    pqrig new implementation my-kem/ref --kind kem
    pqrig new implementation mayo-1/ref --from ../MAYO-C
    pqrig new backend keccak/mine
    pqrig new board my-board --like nucleo-l4r5zi
    """
    tree = Path(root)
    catalog = load_catalog([tree] if tree.is_dir() else [])
    if source and (like or kind != "implementation"):
        raise InputError("--from is for an implementation, and in place of --like")
    if source:
        made = from_tree.draft(catalog, name, Path(source), tree, _KINDS[word])
    elif kind == "implementation":
        made = scaffold.implementation(catalog, name, like, _KINDS[word])
    elif kind == "board":
        made = scaffold.board(catalog, name, like or "stm32f4discovery")
    elif like:
        raise InputError("a backend starts as the portable one; --like is not for it")
    else:
        made = scaffold.backend(catalog, name)
    click.echo(made.write(tree))
    for doubt in made.doubts:
        say(f"unsure: {doubt}")
    where = "" if tree == TREE else f" --root {shlex.quote(root)}"
    say("\n  ".join(["Next:", *(each + where for each in made.next_commands)]))
