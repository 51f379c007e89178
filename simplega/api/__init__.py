"""The front door: a problem and its options go in, and a result comes out."""
