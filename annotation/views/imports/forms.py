from django import forms

from annotation.views.forms import UploadForm
from nlpgen_site.names import LONGEST_NAME
from nlpgen_site.uploads import MultipleFileField
from pipeline.models import Run


class NewStudyForm(UploadForm):
    name = forms.CharField(label="Name for the study", max_length=LONGEST_NAME)
    run = forms.ModelChoiceField(
        Run.objects.filter(is_archived=False).order_by("-pk"),
        label="The run that was judged",
        empty_label=None,
    )
    uploads = MultipleFileField(label="Judgement tables")
    field_order = ["name", "run", "uploads"]
