"""What an editor shows and offers: diagnostics, completion, hover, navigation and fixes."""
