"""The data and the ways of asking that the recall benchmarks share."""
