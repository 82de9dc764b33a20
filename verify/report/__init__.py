"""Terminal, Markdown and HTML reports, from results alone."""
