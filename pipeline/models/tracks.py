from django.db import models

from pipeline.models.corpora import Corpus


class TrackInference(models.Model):
    """How a corpus's inferred tracks were made, and how well that did on the given ones."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, related_name="track_inference")
    model = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    tracks = models.JSONField()
    """Largest first: each track's `name`, and its papers `given`, `right` and `inferred`."""
    without_text = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"tracks inferred by {self.model}"

    def summed(self, column: str) -> int:
        return sum(track[column] for track in self.tracks)

    @property
    def accuracy(self) -> float:
        return self.summed("right") / self.summed("given")

    @property
    def baseline(self) -> float:
        return self.tracks[0]["given"] / self.summed("given")

    @property
    def verdict(self) -> str:
        return (
            f"Leave-one-out accuracy with {self.model}: {self.accuracy:.0%} "
            f"({self.summed('right'):,} of {self.summed('given'):,} papers with a given track). "
            f"Always choosing the largest track gives {self.baseline:.0%}."
        )
