"""What the code needs of the Slack app. A test holds slack-manifest.yaml to it."""

CHECK_SHORTCUT = "check_this"
DRAFT_SHORTCUT = "draft_reply"
SAVE_SHORTCUT = "save_answer"
SEND_SHORTCUT = "send_to_asker"

SCOPES = {
    "app_mentions:read": "hear mentions",
    "chat:write": "post answers",
    "commands": "offer /ask, “Check this”, “Draft a reply” and “Save as answer”",
    "channels:history": "follow threads in public channels",
    "groups:history": "follow threads in private channels",
    "im:history": "hear DMs",
    "im:write": "send “Draft a reply” to a DM, where the customer can't read it",
    "mpim:history": "follow threads in group DMs",
    "channels:read": "tell whether a public channel may read documents",
    "groups:read": "tell whether a private channel may read documents",
    "mpim:read": "tell whether a group DM may read documents",
    "users:read": "tell members, who may read documents, from guests",
    "usergroups:read": "tell who is in a user group that is named as staff",
    "files:read": "read attached files",
    "reactions:write": "react to thanks",
}
"""Each bot scope, and what can't be done without it."""

ESSENTIAL_SCOPES = ("app_mentions:read", "chat:write")
