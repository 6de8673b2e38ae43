from nlpgen_site.jobs import Task


def waiting_runs() -> list[Task]:
    return []
