"""Search by meaning. `encoder` and `scoring` need numpy, and only `recall` and `embed` load them."""
