"""Code that only the experiment scripts use: options, reports, cross-validation folds and the papers' measurements."""
