from annotation.figures.paper_tables import paper_tables
from tests.annotation.stats.cases import BARE, FRAMED, Case, one_question, verified


def by_name(case, **more):
    return {table.name: table for table in paper_tables(case.figures(**more).tables)}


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
