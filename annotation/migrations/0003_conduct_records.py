import re

import django.db.models.deletion
from django.db import migrations, models

EXCLUDED = "Excluded a person’s judgements: "
REDONE = "Handed on to be judged again."
FREED = re.compile(r"(?:Recorded a drop-out|Handed on all of .*), which freed ([\d,]+) seats?")
PRACTICE_ON = "Switched practice on, with "


def mark_superseded(apps, schema_editor):
    """Every revision was set aside, in order, and with no round to tell a repeat by."""
    kept = apps.get_model("annotation", "SetAsideJudgement").objects
    seats = kept.values("participant", "protocol", "module", "sentence")
    latest = seats.annotate(last=models.Max("pk")).values("last")
    kept.exclude(pk__in=latest).update(was_current=False)


def exclude_again(apps, schema_editor):
    """Restoring someone whose work had been redone brought nothing back, and hid the exclusion."""
    people = apps.get_model("annotation", "Participant").objects
    log = apps.get_model("nlpgen_site", "AuditEntry").objects.filter(action__startswith=EXCLUDED)
    for person in list(people.filter(exclusion_reason="", set_aside__reason=REDONE).distinct()):
        entries = log.filter(subject=f"study:{person.study_id}", person=person.account_id)
        if entry := entries.order_by("pk").last():
            people.filter(pk=person.pk).update(exclusion_reason=entry.action.removeprefix(EXCLUDED))


def count_seats_given_up(apps, schema_editor):
    people = apps.get_model("annotation", "Participant").objects
    log = apps.get_model("nlpgen_site", "AuditEntry").objects
    for person in list(people.filter(has_left=True)):
        entries = log.filter(subject=f"study:{person.study_id}", person=person.account_id)
        found = filter(None, (FREED.fullmatch(entry.action) for entry in entries))
        freed = sum(int(match[1].replace(",", "")) for match in found)
        people.filter(pk=person.pk).update(seats_given_up=freed)


def record_attempts(apps, schema_editor):
    """Practice answers have no time, so their pass mark is known only if it never changed."""
    attempts = apps.get_model("annotation", "PracticeAttempt").objects
    answers = apps.get_model("annotation", "PracticeAnswer").objects
    log = apps.get_model("nlpgen_site", "AuditEntry").objects.filter(action__startswith=PRACTICE_ON)
    for study in list(apps.get_model("annotation", "Study").objects.all()):
        set_ups = {entry.action for entry in log.filter(subject=f"study:{study.pk}")}
        mark = re.search(r"\d+", set_ups.pop()) if len(set_ups) == 1 else None
        sizes = dict(study.practice_items.values_list("module").annotate(models.Count("pk")))
        tries = answers.filter(item__study=study).values_list(
            "participant", "item__module", "attempt"
        )
        scored = tries.annotate(
            size=models.Count("pk"), right=models.Count("pk", filter=models.Q(is_right=True))
        )
        attempts.bulk_create(
            attempts.model(
                participant_id=person,
                module=module,
                size=size,
                right=right,
                pass_mark=int(mark[0]) if mark else None,
            )
            for person, module, _, size, right in scored.order_by("attempt")
            if size == sizes[module]
        )


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0002_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="participant",
            name="seats_given_up",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="setasidejudgement",
            name="source",
            field=models.CharField(
                blank=True,
                choices=[
                    ("browser", "Browser"),
                    ("workbook", "Workbook"),
                    ("table", "Table"),
                    ("simulated", "Simulated"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="setasidejudgement",
            name="was_current",
            field=models.BooleanField(default=True),
        ),
        migrations.CreateModel(
            name="PracticeAttempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("module", models.CharField(max_length=60)),
                ("size", models.PositiveIntegerField()),
                ("right", models.PositiveIntegerField()),
                ("pass_mark", models.PositiveSmallIntegerField(null=True)),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="practice_attempts",
                        to="annotation.participant",
                    ),
                ),
            ],
        ),
        migrations.RunPython(mark_superseded, migrations.RunPython.noop),
        migrations.RunPython(exclude_again, migrations.RunPython.noop),
        migrations.RunPython(count_seats_given_up, migrations.RunPython.noop),
        migrations.RunPython(record_attempts, migrations.RunPython.noop),
    ]
