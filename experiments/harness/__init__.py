"""What only the scripts use: their options and reports, cross-validation folds, and the papers' measurements."""
