"""What the Discord adapter says in its own words."""

ASK_AGAIN = "I couldn't take that just now. Please ask again."
INTERRUPTED = "I was interrupted. If no answer follows, please ask again."
TRY_AGAIN = "That didn't work just now. Please try again."
RECEIVED = "Received. If nothing follows, please ask again."
NOT_SERVED = "I'm not set up for this server. Whoever runs me can add it to `DISCORD_GUILD_IDS`."
MEMBERS_ONLY = "I answer direct messages only from members of the servers that I serve."
PRIVATE_THREAD = "I'm not in this private thread. Mention me here, which adds me to it."
HIDDEN_TEXT = (
    "Discord shows me a message only if it mentions me. Start yours with {mention}, or use `/ask`."
)
HIDDEN_BY_ROLE = (
    "That mentioned my role, so Discord hid the text from me. "
    "Pick {mention} from the members in the list instead, or use `/ask`."
)
HIDDEN_HISTORY = (
    "I can read only the messages here that mention me. Whoever runs me can change that by "
    "switching on Discord's Message Content intent."
)
BLOCKED = "This server's AutoMod blocked what I wrote here."
CONTINUED_BELOW = "continued below"
CONTINUED_IN_THREAD = "continued in the thread"
MORE_TO_COME = "only the start is shown"
NO_THREAD = "I need the {permission} permission to put this in a thread"
SAVE_OUR_OWN = "That message is mine. Use the buttons under my answer to approve or correct it."
DMS_CLOSED = (
    "I drafted nothing: the draft goes to your DMs, where the customer can't read it, and Discord "
    "won't let me write to you. Allow **Direct Messages** in this server's **Privacy Settings**, "
    "and try again."
)
TAKE_OUT_DETAILS = "Take customers' details out of the question and the answer."
WHAT_YOU_TYPED = "This is what you typed, for **Copy Text**:"
CONFIRM = "Remove this answer and its review for everybody? That can't be undone."
MORE_ON_THE_DESK = "The rest is on the desk's page"
DID_NOT_FIT = (
    "⚠️ **The {noun} is too long to save whole: its last {characters:,} characters are not "
    "in this dialog.** Shorten it so that nothing needed is missing."
)
SCOPES_LEFT_OUT = "Collections that don't fit here: {:,}. The desk in the web page has them all."
MISSING_PERMISSION = (
    "I can't answer in <#{channel}>: I need the **{permission}** permission there. "
    "A server admin can grant it in the channel's settings."
)
LOCKED_THREAD = (
    "I can't answer in <#{channel}>: the thread is locked, and writing there takes "
    "the **Manage Threads** permission. Please ask again somewhere else."
)

BAD_TOKEN = (
    "Discord refused DISCORD_TOKEN. Copy a new token from the Bot page of your application "
    "in Discord's developer portal."
)
NEEDS_SHARDS = "Discord wants shards for a bot in this many servers, and Redraft runs only one."
