"""The support desk: the buttons in chat, approved answers, and the operator's view."""
