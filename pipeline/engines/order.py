from pipeline.schemes.module import Answers, Module
from pipeline.schemes.scheme import Scheme


def can_ask(scheme: Scheme, module: Module, answers: Answers) -> bool:
    """Whether `module` applies, and nothing that decides what it reads is missing or has failed."""
    return module.is_asked(answers) and not any(
        _is_open(scheme, scheme.providers[name], answers)
        for name in module.reads
        if name in scheme.providers
    )


def _is_open(scheme: Scheme, module: Module, answers: Answers) -> bool:
    """Whether `module` lacks an answer that it may yet turn out to need."""
    return module.name not in answers and all(
        answers[name] == wanted
        if name in answers
        else _is_open(scheme, scheme.module(name), answers)
        for name, wanted in module.when.items()
    )
