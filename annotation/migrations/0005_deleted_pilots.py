from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0004_opened_in_browser"),
    ]

    operations = [
        migrations.AddField(
            model_name="study",
            name="deleted_pilots",
            field=models.JSONField(default=list),
        ),
    ]
