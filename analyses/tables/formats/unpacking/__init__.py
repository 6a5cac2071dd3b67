"""What runs in a process of its own, since a small packed file can make its library balloon or abort.

So that it starts at once, this package imports nothing else of the project, and only the libraries that a file needs.
"""
