"""`course try`: see what a model is told about the tools in a file, and talk to an agent that has them."""
