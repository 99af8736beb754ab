"""`make benchmark`. Each benchmark is a module here, and writes its page in results/."""
