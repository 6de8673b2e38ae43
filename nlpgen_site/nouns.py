"""What pages, messages and exports call the parts of a corpus."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Nouns:
    paper: str
    sentence: str

    def place(self, paper: object, index: object) -> str:
        """A text that stands alone needs only its name."""
        return (
            str(paper)
            if self == TEXTS and str(index) == "0"
            else f"{paper}, {self.sentence} {index}"
        )

    def fitted(self, word: str) -> str:
        """“Sentences” as “Texts”. The word is either noun, with any capital and plural."""
        noun = getattr(self, word.lower().removesuffix("s")) + "s" * word.endswith("s")
        return noun.capitalize() if word[0].isupper() else noun


PAPERS = Nouns("paper", "sentence")
TEXTS = Nouns("text", "text")
