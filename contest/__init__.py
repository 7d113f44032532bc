"""Before play: organisers, contests, people, the schedule, entries, and what every app needs."""
