"""The one door for data: everything is checked and encoded here, once."""

from dtutils.tables.cells import DataWarning, category_text, plain, warn
from dtutils.tables.columns import UNSEEN, Column, is_identifier
from dtutils.tables.labels import read_classes, read_labels, read_targets, read_weights
from dtutils.tables.schema import Schema, read_column
from dtutils.tables.shapes import as_frame, as_series, column_names, label_text
