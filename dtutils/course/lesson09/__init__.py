"""Lesson 9, AdaBoost: its exercises, widget and figures."""
