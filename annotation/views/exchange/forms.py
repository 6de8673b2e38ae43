from django import forms

from nlpgen_site.names import LONGEST_NAME
from nlpgen_site.uploads import MultipleFileField
from pipeline.models import Run


class ExportForm(forms.Form):
    names = forms.BooleanField(label="Give annotators’ names, not pseudonyms", required=False)
    comments = forms.BooleanField(
        label="Include comments and the notes on rulings",
        help_text="They go out as written, and may say who wrote them.",
        required=False,
    )
    reasoning = forms.BooleanField(
        label="Include the model’s reasoning for every sentence",
        help_text="It can run to gigabytes. The sample always has its reasoning.",
        required=False,
    )


class UploadForm(forms.Form):
    uploads = MultipleFileField(
        label="Workbooks or judgement tables", help_text="As many as you like, or a zip of them."
    )
    simulated = forms.BooleanField(
        label="These are simulated: no person made them",
        help_text="This marks the whole study as simulated, for good.",
        required=False,
    )


class NewStudyForm(UploadForm):
    name = forms.CharField(label="Name for the study", max_length=LONGEST_NAME)
    run = forms.ModelChoiceField(
        Run.objects.filter(is_archived=False).order_by("-pk"),
        label="The run that was judged",
        empty_label=None,
    )
    uploads = MultipleFileField(label="Judgement tables")
    field_order = ["name", "run", "uploads"]
