import json

from analysis.log import log_lines


def log_records(contest):
    return [json.loads(line) for line in b"".join(log_lines(contest)).splitlines()]
