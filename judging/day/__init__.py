"""What the organiser does when the day departs from the schedule. See docs/contest-day.md."""
