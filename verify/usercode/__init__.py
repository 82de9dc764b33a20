"""What is known of the user's own code: where it is, what it reaches, and the state that it keeps."""
