"""Linear models in general: hashed features, weight tables and their learners. Nothing here knows of Japanese."""
