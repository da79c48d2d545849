"""What an application's jars hold: classes, services and component metadata."""
