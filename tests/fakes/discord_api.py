"""The fake Discord's REST routes. Each returns JSON, or None for a 204."""

from tests.fakes import discord_payloads as payloads
from tests.fakes.discord_modals import Modal
from tests.fakes.discord_rules import check_form, require
from tests.fakes.discord_world import EPHEMERAL, LOADING, THREAD, ApiError, Message

ACKNOWLEDGE_SECONDS = 3
TOKEN_SECONDS = 15 * 60


class Api:
    def __init__(self, world, rules):
        self.world, self.rules = world, rules

    def routes(self):
        """By method and path. A handler's name is what `FakeDiscord.fail` calls it."""
        messages = "/channels/{channel}/messages"
        original = "/webhooks/{app}/{token}/messages/@original"
        return {
            ("GET", "/users/@me"): self.get_me,
            ("GET", "/users/{user}"): self.get_user,
            ("GET", "/oauth2/applications/@me"): self.get_application,
            ("GET", "/users/@me/guilds"): self.list_guilds,
            ("POST", "/users/@me/channels"): self.create_dm,
            ("GET", "/guilds/{guild}"): self.get_guild,
            ("GET", "/guilds/{guild}/channels"): self.list_channels,
            ("GET", "/guilds/{guild}/members/{user}"): self.get_member,
            ("GET", "/applications/{app}/commands"): self.list_commands,
            ("PUT", "/applications/{app}/commands"): self.set_commands,
            ("GET", "/channels/{channel}"): self.get_channel,
            ("PATCH", "/channels/{channel}"): self.edit_channel,
            ("GET", messages): self.list_messages,
            ("POST", messages): self.post_message,
            ("GET", messages + "/{message}"): self.get_message,
            ("PATCH", messages + "/{message}"): self.edit_message,
            ("DELETE", messages + "/{message}"): self.delete_message,
            ("POST", messages + "/{message}/threads"): self.start_thread,
            ("PUT", messages + "/{message}/reactions/{emoji}/@me"): self.react,
            ("POST", "/interactions/{interaction}/{token}/callback"): self.acknowledge,
            ("POST", "/webhooks/{app}/{token}"): self.follow_up,
            ("GET", original): self.get_original,
            ("PATCH", original): self.edit_original,
            ("DELETE", original): self.delete_original,
        }

    def get_me(self, args, body):
        return payloads.user(self.world.bot) | {"mfa_enabled": False, "locale": "en-US"}

    def get_user(self, args, body):
        known = self.world.users | {self.world.bot.id: self.world.bot}
        if person := known.get(int(args["user"])):
            return payloads.user(person)
        raise ApiError(404, 10013, "Unknown User")

    def get_application(self, args, body):
        return payloads.application(self.world)

    def list_guilds(self, args, body):
        later = [g for g in self.world.guilds.values() if g.id > int(args.get("after", 0))]
        return [payloads.guild_summary(guild) for guild in later[: int(args.get("limit", 200))]]

    def create_dm(self, args, body):
        return payloads.channel(self.world.dm_channel(self.world.users[int(body["recipient_id"])]))

    def get_guild(self, args, body):
        return payloads.guild(self.world, self._guild(args))

    def list_channels(self, args, body):
        guild, channels = self._guild(args), self.world.channels.values()
        return [payloads.channel(c) for c in channels if c.guild is guild and c.type != THREAD]

    def get_member(self, args, body):
        guild = self._guild(args)
        for person in guild.members:
            if person.id == int(args["user"]):
                return payloads.member(person, guild)
        raise ApiError(404, 10007, "Unknown Member")

    def list_commands(self, args, body):
        return self.world.commands

    def set_commands(self, args, body):
        self.world.commands = [self._command(command) for command in body]
        self.world.command_syncs += 1
        return self.world.commands

    def get_channel(self, args, body):
        return payloads.channel(self._channel(args))

    def edit_channel(self, args, body):
        thread = self._channel(args)
        require(thread, "send_messages_in_threads")
        self.rules.check_unlocked(thread)
        check_form(body == {"archived": False})
        self.rules.reopen(thread)
        return payloads.channel(thread)

    def list_messages(self, args, body):
        channel, limit = self._channel(args), int(args.get("limit", 50))
        check_form(1 <= limit <= 100)
        if not channel.allows("read_message_history"):
            return []
        if "after" in args:
            ids = [i for i in channel.messages if i > int(args["after"])][:limit]
        else:
            ids = [i for i in channel.messages if i < int(args.get("before", 1 << 64))][-limit:]
        return [self._json(channel.messages[i]) for i in reversed(ids)]

    def post_message(self, args, body):
        return self._json(self.rules.post(self._channel(args), body))

    def get_message(self, args, body):
        require(self._channel(args), "read_message_history")
        return self._json(self._message(args))

    def edit_message(self, args, body):
        return self._json(self.rules.edit(self._message(args), body, by_token=False))

    def delete_message(self, args, body):
        message = self._message(args)
        if message.author is not self.world.bot:
            raise ApiError(403, 50013, "Missing Permissions")
        self.rules.remove(message)

    def start_thread(self, args, body):
        return payloads.channel(self.rules.start_thread(self._message(args), body))

    def react(self, args, body):
        message = self._message(args)
        require(message.channel, "add_reactions")
        if args["emoji"] not in message.reactions:
            message.reactions.append(args["emoji"])

    def acknowledge(self, args, body):
        action = self.world.interactions.get(args["token"])
        if action and action.acknowledged:
            raise ApiError(400, 40060, "Interaction has already been acknowledged.")
        if not action or self.world.now() - action.at > ACKNOWLEDGE_SECONDS:
            raise ApiError(404, 10062, "Unknown interaction")
        kind, data = body["type"], body.get("data") or {}
        # A modal can't be the response to a modal.
        check_form(
            kind in (4, 5) or (kind == 6 and action.clicked) or (kind == 9 and action.type != 5)
        )
        summary = {"id": str(action.id), "type": action.type}
        if kind == 9:
            action.modal = Modal(data)
        elif kind == 6:
            action.response = action.clicked
        else:
            action.response = self._respond(action, data, thinking=kind == 5)
            summary |= {
                "response_message_id": str(action.response.id),
                "response_message_loading": kind == 5,
                "response_message_ephemeral": bool(action.response.flags & EPHEMERAL),
            }
        action.acknowledged = True
        return {"interaction": summary}

    def follow_up(self, args, body):
        action = self._interaction(args)
        if action.response.thinking:  # it takes the place of "thinking…", as public as that was
            return self._json(self.rules.edit(action.response, body))
        return self._json(self._respond(action, body))

    def get_original(self, args, body):
        return self._json(self._original(args))

    def edit_original(self, args, body):
        return self._json(self.rules.edit(self._original(args), body))

    def delete_original(self, args, body):
        self.rules.remove(self._original(args))

    def _respond(self, action, body, *, thinking=False):
        flags = body.get("flags", 0) & EPHEMERAL | (LOADING if thinking else 0)
        message = Message(
            self.world.new_id(), action.channel, self.world.bot, flags=flags, interaction=action
        )
        if not thinking:
            self.rules.write(message, body)
        action.messages.append(message)
        return self.rules.publish(message)

    def _command(self, command):
        """As Discord stores it: with ids, and without what is empty or the default."""
        options = command.get("options", [])
        for described in (command, *options) if command["type"] == 1 else ():
            check_form(1 <= len(described["description"]) <= 100)
        for option in options:
            choices = option.get("choices", [])
            check_form(len(choices) <= 25 and all(len(c["name"]) <= 100 for c in choices))
        stored = {key: value for key, value in command.items() if value not in (None, [])}
        if options:
            stored["options"] = [{k: v for k, v in option.items() if v} for option in options]
        ids = {"id": str(self.world.new_id()), "application_id": str(self.world.bot.id)}
        return (
            {"description": "", "version": "1", "default_member_permissions": None} | stored | ids
        )

    def _json(self, message):
        return payloads.message(self.world, message, privileged=self.world.content_intent)

    def _guild(self, args):
        if guild := self.world.guilds.get(int(args["guild"])):
            return guild
        raise ApiError(404, 10004, "Unknown Guild")

    def _channel(self, args):
        if channel := self.world.channels.get(int(args["channel"])):
            require(channel, "view_channel")
            return channel
        raise ApiError(404, 10003, "Unknown Channel")

    def _message(self, args):
        if message := self._channel(args).messages.get(int(args["message"])):
            return message
        raise ApiError(404, 10008, "Unknown Message")

    def _interaction(self, args):
        action = self.world.interactions.get(args["token"])
        if not action or not action.acknowledged:
            raise ApiError(404, 10015, "Unknown Webhook")
        if self.world.now() - action.at > TOKEN_SECONDS:
            raise ApiError(401, 50027, "Invalid Webhook Token")
        return action

    def _original(self, args):
        message = self._interaction(args).response
        if message.deleted:
            raise ApiError(404, 10008, "Unknown Message")
        return message
