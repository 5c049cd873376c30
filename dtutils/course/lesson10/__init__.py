"""Lesson 10, tuning and rare classes: its exercises, widget and figures."""
