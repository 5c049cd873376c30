"""Lesson 11, explaining a model: its exercises, widget and figures."""
