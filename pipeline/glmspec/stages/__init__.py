"""One pure function per stage: a slice of the spec and its data in, a result out."""
