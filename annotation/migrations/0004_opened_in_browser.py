from django.db import migrations, models


def mark_opened(apps, schema_editor):
    """Only an answer shows that it was the browser, and not a workbook, that opened a batch."""
    judged = apps.get_model("annotation", "Judgement").objects.filter(source="browser")
    batches = apps.get_model("annotation", "Batch").objects
    batches.filter(pk__in=judged.values("assignment__batch")).update(was_opened_in_browser=True)


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0003_conduct_records"),
    ]

    operations = [
        migrations.AddField(
            model_name="batch",
            name="was_opened_in_browser",
            field=models.BooleanField(default=False),
        ),
        migrations.RunPython(mark_opened, migrations.RunPython.noop),
    ]
