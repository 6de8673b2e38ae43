"""Items with fields: a prompt, and two responses that are compared."""

from pipeline.schemes.loading import validated


def pair_scheme(**changes):
    module = {
        "name": "better",
        "kind": "choice",
        "title": "Preference",
        "question": "Which response is better?",
        "instructions": "Prefer the response that does what the prompt asks.",
        "reads": ["prompt", "response1", "response2"],
        "options": ["1", "2", "tie"],
        "compares": {"fields": ["response1", "response2"], "answers": ["1", "2"]},
    }
    fields = [
        {"name": "prompt", "caption": "Prompt"},
        {"name": "response1", "caption": "Response 1", "format": "markdown"},
        {"name": "response2", "caption": "Response 2", "format": "markdown"},
    ]
    return validated(
        {"name": "pairs", "title": "Pairs", "fields": fields, "modules": [module | changes]}
    )
