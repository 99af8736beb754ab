"""Yahoo! Front Page Today Module click logs, R6A and R6B, as Yahoo shipped them."""
