"""Whether the sources bear out a draft's sentences. The other source checks read with it, too."""
