"""A step of "A kind of entry", in docs/develop/extending.md, that is left out is named."""

import ast
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from api.routes.commands import COMMANDS
from domain.engine.context import Order
from domain.registry import EVENT_TYPES

ROOT = Path(__file__).parents[1]
GIVEN_ELSEWHERE = {
    "found", "abandon_key", "import_roster", "import_past", "erase_entry", "forget_member",
}  # fmt: skip


def modules():
    """Read from the files, so that a folder with no __init__.py is not missed."""
    paths = sorted(path.relative_to(ROOT) for path in (ROOT / "domain").rglob("*.py"))
    return [
        import_module(".".join(p.with_suffix("").parts).removesuffix(".__init__")) for p in paths
    ]


def test_the_registry_loads_every_module_that_defines_an_event():
    # In a process of its own: here, the routes and other tests have imported everything.
    listing = "from domain.registry import EVENT_TYPES; print(list(EVENT_TYPES))"
    printed = subprocess.check_output([sys.executable, "-c", listing], cwd=ROOT, text=True)
    loaded = ast.literal_eval(printed)
    modules()
    missing = {kind.__module__ for name, kind in EVENT_TYPES.items() if name not in loaded}
    assert not missing, (
        f"Stored events of {', '.join(sorted(missing))} could not be read. Add its folder to "
        "SUBJECTS in domain/registry.py, and give the folder an __init__.py."
    )


def test_every_order_is_given_by_a_route():
    routed = {route.order.decide for route in COMMANDS}
    missing = {
        f"{order.decide.__module__}.{order.decide.__name__}"
        for module in modules()
        for order in vars(module).values()
        if isinstance(order, Order)
        and order.decide not in routed
        and order.decide.__name__ not in GIVEN_ELSEWHERE
    }
    assert not missing, (
        f"No route gives {', '.join(sorted(missing))}. Add a line to COMMANDS in "
        "api/routes/commands.py."
    )
