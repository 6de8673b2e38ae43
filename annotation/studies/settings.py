"""The choices that a PI may change while a study runs."""

from decimal import Decimal

from django.db import transaction

from annotation.models import Protocol, Study
from annotation.studies.closing import hold_open
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account


@transaction.atomic
def change_settings(
    study: Study, by: Account | None, reference: str, hourly_rate: Decimal | None, currency: str
) -> None:
    set_reference(study, reference, by)
    set_rate(study, hourly_rate, currency, by)


@transaction.atomic
def set_reference(study: Study, protocol: str, by: Account | None) -> None:
    hold_open(study)
    if protocol == Protocol.VERIFICATION and study.run_id is None:
        raise Refusal("This study has no model answers, so verification cannot be its reference.")
    if protocol != study.reference:
        study.reference = protocol
        study.save(update_fields=["reference"])
        audit.log(by, f"Made {protocol} the reference protocol", study)


@transaction.atomic
def set_rate(study: Study, rate: Decimal | None, currency: str, by: Account | None) -> None:
    hold_open(study)
    if rate is not None and not currency:
        raise Refusal("Give the currency of the hourly rate.")
    if (rate, currency) != (study.hourly_rate, study.currency):
        study.hourly_rate, study.currency = rate, currency
        study.save(update_fields=["hourly_rate", "currency"])
        action = f"Set the hourly rate to {rate} {currency}"
        audit.log(by, "Removed the hourly rate" if rate is None else action, study)
