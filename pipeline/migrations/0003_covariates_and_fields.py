from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("pipeline", "0002_run_after_retry"),
    ]

    operations = [
        migrations.AddField(
            model_name="corpus",
            name="cluster",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="corpus",
            name="covariates",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="corpus",
            name="revision",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="paper",
            name="covariates",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="result",
            name="confidence",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="sentence",
            name="fields",
            field=models.JSONField(null=True),
        ),
    ]
