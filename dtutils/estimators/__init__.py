"""The scikit-learn classes, their parameters, and the choice of engine."""
