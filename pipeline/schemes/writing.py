"""A scheme as the files that declare it, so that anyone can start from it."""

import tomli_w

from pipeline.schemes.files import DECLARATION, PRACTICE, Files, prompt_file
from pipeline.schemes.scheme import Scheme


def to_files(scheme: Scheme) -> Files:
    """Reading them gives an equal scheme."""
    declared = {"format": scheme.format, **scheme.model_dump(mode="json", exclude_defaults=True)}
    files = {
        prompt_file(module["name"]): module.pop("instructions") + "\n"
        for module in declared["modules"]
    }
    if practice := declared.pop("practice", None):
        files[PRACTICE] = tomli_w.dumps({"practice": practice})
    return {DECLARATION: tomli_w.dumps(declared), **files}
