"""How far a run had the chance to learn from the very answers that score it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    tuned: int = 0
    """Items that someone had judged before the prompt was written."""
    leaked: int = 0
    """Judged items that the prompt quotes, or that the model was trained on."""

    @property
    def marks(self) -> list[str]:
        return [name for name in ("tuned", "leaked") if getattr(self, name)]

    @property
    def sentences(self) -> list[str]:
        return [f"{mark.capitalize()}: {self.why(mark)}" for mark in self.marks]

    def why(self, mark: str) -> str:
        if mark == "tuned":
            return (
                f"the prompt was written after people judged {self.tuned:,} of the items, so its "
                "score here is probably too high."
            )
        return (
            f"the prompt quotes, or the model was trained on, {self.leaked:,} of the judged items."
        )
