"""Exercises, and how a student's answer is checked."""
