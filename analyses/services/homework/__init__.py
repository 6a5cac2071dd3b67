"""Every read and write of homework. Each write holds its homework's lock, and marks before taking it."""
