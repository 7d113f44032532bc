"""Long work, done by a Celery worker and tracked in rows."""
