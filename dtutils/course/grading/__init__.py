"""Hand out an assignment and mark it, through nbgrader. See docs/marking.md."""
