"""What is kept between runs, so that unchanged content is not read again. No rule sees it."""
