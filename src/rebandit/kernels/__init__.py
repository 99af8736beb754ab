"""What compiled code is built from: vector lanes, the policy protocol, the compile cache."""
