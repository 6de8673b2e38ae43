from django.db import migrations, models

from nlpgen_site.names import folded


def fold_names(apps, schema_editor):
    accounts = apps.get_model("nlpgen_site", "Account").objects
    for pk, name in list(accounts.values_list("pk", "username")):
        accounts.filter(pk=pk).update(folded_name=folded(name))


class Migration(migrations.Migration):
    dependencies = [
        ("nlpgen_site", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="account",
            name="folded_name",
            field=models.TextField(db_index=True, default="", editable=False),
        ),
        migrations.RunPython(fold_names, migrations.RunPython.noop),
    ]
