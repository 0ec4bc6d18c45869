"""A derived index over folders of records, and the ranking that decides what a prompt recalls."""
