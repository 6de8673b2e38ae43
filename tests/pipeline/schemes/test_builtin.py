import re
from itertools import product
from pathlib import Path

import pytest

from pipeline.schemes import signature
from pipeline.schemes.loading import BUILT_IN, builtin, builtin_names

ROOT = Path(__file__).parents[3]
TREE_MODULES = (
    *("is_generalised", "ref_study_population", "ref_study", "is_present_tense"),
    *("is_reporting_clause", "sentence_embedded", "quantified"),
)


def algorithm_1(generalised, population, study, present, reporting, embedded, quantified):
    """Of Diao, Stepanova and Allaway (2026), with each chain of branches as one condition."""
    if not generalised:
        return "non-gen"
    if population:
        return "gen/framed/non-generic"
    if study:
        is_generic = present and reporting and embedded and not quantified
        return "gen/framed/generic" if is_generic else "gen/framed/non-generic"
    return "gen/bare/generic" if present and not quantified else "gen/bare/non-generic"


@pytest.mark.parametrize("name", ["nlpgenx", "nlpgenx-framed"])
def test_the_tree_is_algorithm_1(name):
    scheme = builtin(name)
    assert {module.name for module in scheme.tree_modules} == set(TREE_MODULES)
    for values in product((True, False), repeat=7):
        answers = dict(zip(TREE_MODULES, values, strict=True))
        assert scheme.label(answers | {"about_outcome": True}) == algorithm_1(*values)
        assert scheme.label(answers | {"about_outcome": False}) == ""


def test_a_missing_answer_is_never_taken_for_no():
    scheme = builtin("nlpgenx")
    answers = {"about_outcome": True, "is_generalised": True, "ref_study": False}
    assert scheme.label(answers) == ""
    assert "ref_study_population" in scheme.missing(answers)
    assert signature.decode(scheme, signature.encode(scheme, answers)) == answers


def test_the_framed_scheme_differs_only_in_what_ref_study_reads():
    published, framed = builtin("nlpgenx"), builtin("nlpgenx-framed")
    answers = {"get_target_sent": "It works."}
    given = [
        s.inputs(s.module("ref_study"), answers, "We find it works.") for s in (published, framed)
    ]
    assert given == [{"target": "It works."}, {"sentence": "We find it works."}]
    assert [m.name for m in framed.modules if m not in published.modules] == ["ref_study"]


def test_only_a_schemes_folder_and_engine_name_it():
    names = set(builtin_names())
    for scheme in map(builtin, builtin_names()):
        names |= {*scheme.module_names, *scheme.label_names, *scheme.groups}
        names |= {composite.name for composite in scheme.composites}
    # A kind of module is called "fragments" too, and "zoning" is also a format of paper.
    names -= {"fragments", "zoning"}
    # A name that is an ordinary word counts only in quotes.
    words = {name for name in names if name.isalpha() and name != "nlpgenx"}
    quoted, bare = ("|".join(map(re.escape, some)) for some in (words, names - words))
    naming = re.compile(rf"""["']({quoted})["']|(?<!\w)({bare})(?!\w)""")
    own = (BUILT_IN, ROOT / "pipeline/engines/rules")
    found = {
        f"{path.relative_to(ROOT)}: {line.strip()}"
        for top in ("nlpgen_site", "pipeline", "annotation", "templates", "static")
        for path in (ROOT / top).rglob("*")
        if path.suffix in (".py", ".html", ".js", ".css") and not any(map(path.is_relative_to, own))
        for line in path.read_text().splitlines()
        if naming.search(line)
    }
    assert found == {'pipeline/schemes/loading.py: DEFAULT_SCHEME = "nlpgenx"'}
