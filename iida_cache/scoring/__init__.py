"""General machine learning on hashed features: templates, scorers and training, for any task or language."""
