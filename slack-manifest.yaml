# Paste this at https://api.slack.com/apps > Create New App > From a manifest. See docs/slack.md.
display_information:
  name: Redraft
  description: Answers questions, and reviews each answer before it stands behind it.
features:
  bot_user:
    display_name: Redraft
    always_online: true
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
    - command: /ask
      description: Ask Redraft in this channel
      usage_hint: "[explain:] your question"
      should_escape: true
  shortcuts:
    - name: Check this
      type: message
      callback_id: check_this
      description: Review this message. Only you see the result.
    - name: Draft a reply
      type: message
      callback_id: draft_reply
      description: Draft a reviewed reply to this customer.
    - name: Save as answer
      type: message
      callback_id: save_answer
      description: "For staff: keep this reply as an approved answer."
    - name: Send to asker
      type: message
      callback_id: send_to_asker
      description: "For staff: send this reply to a call's asker."
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - channels:history
      - channels:read
      - chat:write
      - commands
      - files:read
      - groups:history
      - groups:read
      - im:history
      - im:write
      - mpim:history
      - mpim:read
      - reactions:write
      - usergroups:read
      - users:read
settings:
  event_subscriptions:
    bot_events:
      - app_mention
      - message.channels
      - message.groups
      - message.im
      - message.mpim
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  token_rotation_enabled: false
