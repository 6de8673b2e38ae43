from annotation.reports.paper_tables import interval_tables, paper_tables
from annotation.reports.wording import with_bounds
from annotation.stats.figure import Figure
from tests.annotation.stats.cases import BARE, FRAMED, Case, one_question, verified


def by_name(case, **more):
    return {table.name: table for table in paper_tables(case.figures(**more))}


def test_table_7_has_each_protocols_accuracies_and_says_what_was_simulated():
    case = Case().add(True, "yy", "yy", times=2).add(False, "yy", "yy").add(False, "yn", "nn")
    table = by_name(case, is_simulated=True)["table7"]
    assert table.header == ["Module", *["n", "Acc", "Acc+", "Acc−", "α"] * 2]
    assert " ".join(table.rows[0]) == "q 3 1.000 1.000 1.000 0.533 4 0.750 1.000 0.500 1.000"
    assert "Simulated judgements" in table.caption


def test_table_4_has_the_composite_in_place_of_its_parts_and_table_3_the_check():
    tables = by_name(verified((BARE, {}), (FRAMED, {"get_target_sent": "nnn"})))
    assert [row[:3] for row in tables["table4"].rows[:2]] == [
        ["removable_framing", "2", "0.500"],
        ["is_generalised", "2", "1.000"],
    ]
    assert tables["table3"].total[-3:] == ["2", "1", "0.500"]


def test_without_a_model_there_is_only_agreement():
    case = Case(one_question("choice", "AB")).add(None, "", "AA").add(None, "", "BB")
    [table] = by_name(case).values()
    assert table.rows == [["q", "2", "1.000", "1.000", "1.000"]]


def test_each_protocol_has_a_table_with_the_intervals():
    shown, blind = interval_tables(Case().add(True, "yy", "nn", times=10).figures())
    assert shown.rows == [["q", "1.000 [0.72, 1.00]", "1.000 [0.72, 1.00]", "—", "—"]]
    assert (blind.name, blind.rows[0][1]) == ("intervals-independent", "0.000 [0.00, 0.28]")


def test_rounding_never_leaves_an_estimate_outside_its_interval():
    assert with_bounds(Figure(0.991, 30, (0.794, 0.991))) == "0.991 [0.79, 1.00]"
    assert with_bounds(Figure(0.008, 30, (0.008, 0.204))) == "0.008 [0.00, 0.20]"
    assert with_bounds(Figure(0.722, 30, (0.722, 0.722))) == "0.722"
