"""Vectors for papers, from a model that needs the optional `tracks` extra."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal
from nlpgen_site.progress import Progress

if TYPE_CHECKING:
    import numpy as np

DEFAULT_MODEL = "allenai/specter2_base"
NOT_INSTALLED = (
    "Inferring tracks needs the optional extra. "
    "In NLPGen’s folder and Python environment, run: pip install -e '.[tracks]'"
)
_PAPERS_AT_ONCE = 16


def is_installed() -> bool:
    return find_spec("sentence_transformers") is not None


def embed(model: str, papers: Sequence[tuple[str, str]], progress: Progress) -> "np.ndarray":
    """A row for each title and abstract. `model` is a name on the Hugging Face hub, or a folder."""
    import numpy as np

    progress(0, None, f"Loading {model}")
    encoder = _load(model)
    separator = encoder.tokenizer.sep_token or " "
    vectors: list[np.ndarray] = []
    for chunk in chunked(papers, _PAPERS_AT_ONCE):
        progress(len(vectors), len(papers), "papers embedded")
        texts = [separator.join(filter(None, paper)) for paper in chunk]
        vectors.extend(encoder.encode(texts, show_progress_bar=False))
    return np.array(vectors, float)


def _load(model: str) -> Any:
    if not is_installed():
        raise Refusal(NOT_INSTALLED)
    if model.startswith(("/", ".", "~")):
        model = str(Path(model).expanduser())
        if not Path(model).is_dir():
            raise Refusal(f"There is no folder {model}.")
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, Transformer
    from transformers.utils import cached_file, logging

    logging.disable_progress_bar()
    try:
        if cached_file(model, "modules.json", _raise_exceptions_for_missing_entries=False):
            return SentenceTransformer(model)
        # SPECTER declares no pooling. It was trained on its first token, but would be averaged.
        words = Transformer(model, max_seq_length=512)
        pooling = Pooling(words.auto_model.config.hidden_size, pooling_mode="cls")
        return SentenceTransformer(modules=[words, pooling])
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise Refusal(
            f"The model “{model}” could not be loaded: {cause} "
            "Give a name on the Hugging Face hub, or a folder that holds a model."
        ) from None
