"""A module for each area, whose CASES are functions of a scratch folder."""
