"""Vowpal Wabbit's logs: cb, cb_adf and DSJSON. Features keep their names; nothing is hashed."""
