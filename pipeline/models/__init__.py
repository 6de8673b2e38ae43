from pipeline.models.corpora import Corpus as Corpus
from pipeline.models.corpora import Paper as Paper
from pipeline.models.corpora import Section as Section
from pipeline.models.corpora import Sentence as Sentence
from pipeline.models.replies import Trace as Trace
from pipeline.models.runs import Result as Result
from pipeline.models.runs import Run as Run
from pipeline.models.schemes import SchemeVersion as SchemeVersion
