"""A recommender-systems class activity and its autograder."""
