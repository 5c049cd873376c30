"""The formulas that the lessons teach, and that the readable grower scores its questions by."""
