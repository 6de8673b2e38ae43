from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0005_deleted_pilots"),
    ]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="is_swapped",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="judgement",
            name="is_swapped",
            field=models.BooleanField(null=True),
        ),
    ]
