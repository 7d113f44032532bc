"""Open studies, from the link to the debrief. See docs/open-studies.md."""
