from pipeline.text.hyphens import HyphenMender


def test_a_word_cut_twice_is_closed_up_when_the_paper_mostly_writes_it_whole():
    cut = "PageR-ank beats PageR-ank."
    assert HyphenMender([cut, "PageRank " * 5]).mend(cut) == "PageRank beats PageRank."
    assert HyphenMender([cut, "PageRank " * 2]).mend(cut) == cut
