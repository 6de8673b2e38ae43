"""What each term means. Pages explain a term from here, and docs/glossary.md lists the same."""

TERMS = {
    "Acc": "Accuracy: the share of decided items on which most people side with the model.",
    "Acc+": "Accuracy on the items where the model said yes.",
    "Acc−": "Accuracy on the items where the model said no.",
    "adjudication": "Settling, by a ruling of your own, an item on which people disagree with "
    "each other or with the model.",
    "agreement": "How often two people give the same answer to an item, chance included.",
    "α": "Krippendorff’s alpha: how far people agree beyond chance. 1 is always, and 0 is no more "
    "than chance. By custom 0.8 is reliable, and under 0.667 is weak.",
    "anchoring": "People accept an answer that they are shown more often than they would give it "
    "themselves.",
    "attention check": "A blind item with one plain answer, which shows whether a person is "
    "reading. It enters no figure.",
    "audited answer": "The answer that counts for an item: your ruling if you gave one, or else "
    "the majority’s.",
    "audited set": "One file with a study’s labels, judgements and figures, which a reviewer can "
    "check.",
    "batch": "One person’s items for one question, which they hand in together.",
    "catch trial": "An item shown with an answer that is known to be wrong, to see whether a "
    "person accepts everything. It enters no figure.",
    "cohort": "The sampled texts that are judged on every question behind the final label, so "
    "that the label can be checked as a whole.",
    "corpus": "All the texts that you brought in under one name.",
    "corrected share": "How often people would give an answer in the whole corpus, estimated from "
    "the model’s labels and its errors on the sample.",
    "covariate": "Something else that is known about a text, such as its year. You can group "
    "figures by it; annotators and models never see it.",
    "decided": "More than half of an item’s seats are on one side. Other items are undecided, and "
    "are left out of accuracy.",
    "F1": "One score that is high only if both precision and recall are. Macro F1 is its mean "
    "over the answers.",
    "final label": "The label that follows from a text’s answers to several questions.",
    "gate": "An early question whose answer decides whether later ones are asked.",
    "independent": "People answer the question blind: they never see the model’s answer.",
    "interval": "The range in which the true figure probably lies, given that only a sample was "
    "judged. Such 95% intervals miss about one time in twenty.",
    "item": "One question about one text, drawn for people to judge.",
    "κ": "Kappa: agreement beyond chance. 1 is always, and 0 is no more than chance.",
    "module": "One question of a scheme, with its instructions and possible answers.",
    "PI": "Principal investigator: someone who runs studies and sees everything. Annotators see "
    "only their own batches.",
    "precision": "When the model gives an answer, how often people give it too.",
    "protocol": "How people judge: by verification, seeing the model’s answer, or independently, "
    "without it.",
    "provisional": "Some judgements are still to come. Items on which everyone agrees are decided "
    "first, so early figures run high.",
    "R(L)": "How likely it is that verifiers would accept every answer behind a final label.",
    "recall": "When people give an answer, how often the model gives it too.",
    "rule baseline": "Labels from fixed word rules, with no language model. They are for trying "
    "the tool, and for comparison.",
    "run": "One labelling of a corpus, by one model with one prompt.",
    "scheme": "The questions that the model and people answer, with their instructions.",
    "seat": "A place for one person’s judgement of an item. With three seats, three people judge "
    "each item.",
    "seed": "A number that fixes the random draw, so that the same sample can be drawn again.",
    "stratum": "A part of the corpus that is sampled by itself, such as the texts where the model "
    "said yes. Figures for the corpus weight each part by its size.",
    "study": "A sample of a corpus, and people’s judgements of it.",
    "verification": "People see the model’s answer and say whether it is correct. It is quick, "
    "but tends to flatter the model.",
}
