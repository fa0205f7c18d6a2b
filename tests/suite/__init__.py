"""The one suite: cases, an oracle for them, and every build that can run them."""
