"""Python looks in the working folder first, where a researcher may well have a `pipeline.py`."""

from importlib.util import find_spec
from pathlib import Path


def message(package: str) -> str:
    """Empty if `package` is NLPGen's own."""
    spec = find_spec(package)
    found = Path(spec.origin).resolve() if spec and spec.origin else None
    if not found or found == Path(__file__).resolve().parents[1] / package / "__init__.py":
        return ""
    return (
        f"{found} hides NLPGen’s own package “{package}”. "
        "Rename it or work in another folder, and start Python again."
    )
