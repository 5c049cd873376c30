"""The student's own copy of the course: its lessons, its saved progress and its start page."""
