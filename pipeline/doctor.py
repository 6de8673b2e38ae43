"""What `nlpgen doctor` checks for the engines."""

from nlpgen_site.errors import Refusal
from nlpgen_site.service.doctor import Finding
from pipeline.engines.llm.preflight import check_server
from pipeline.engines.options import default_server
from pipeline.engines.rules.language_model import FOLDER_VARIABLE, MODEL, find_model
from pipeline.runs.keys import server_at


def check_model_server() -> Finding:
    default = default_server()
    if not default["url"]:
        advice = "To check one, set NLPGEN_MODEL_URL."
        return Finding(
            "Model server", "ok", f"There is no default; each run names its own. {advice}"
        )
    try:
        served = check_server(default["url"], default["model"], server_at(default["url"]).key)
    except Refusal as refusal:
        return Finding("Model server", "failed", str(refusal))
    return Finding("Model server", "ok", f"It serves {served.name}.")


def check_spacy_model() -> Finding:
    try:
        folder = find_model()
    except Refusal as refusal:
        return Finding("spaCy model", "failed", str(refusal))
    if folder:
        return Finding("spaCy model", "ok", str(folder))
    advice = f"Offline, set {FOLDER_VARIABLE} to a folder that holds it."
    return Finding("spaCy model", "warning", f"The first rule run will fetch {MODEL}. {advice}")
