"""The networks of Konno et al. (2021) and their inputs: PZERO for pretraining, and the resolvers AS and AS-PZERO."""
