from nlpgen_site.models.accounts import Account as Account
from nlpgen_site.models.accounts import SignInAttempt as SignInAttempt
from nlpgen_site.models.accounts import SignInLink as SignInLink
from nlpgen_site.models.audit import AuditEntry as AuditEntry
from nlpgen_site.models.jobs import Job as Job
