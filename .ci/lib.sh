# shellcheck shell=bash
# What the steps share. Each sources this from the repository's root.

# expect PATTERN COMMAND... runs a command, which must succeed and print a line that matches.
expect() {
	local printed
	printed=$("${@:2}" 2>&1) && grep -Eq -- "$1" <<<"$printed" && echo "ok: $1" && return
	printf 'FAILED: %s\nwanted %s in:\n%s\n' "${*:2}" "$1" "$printed"
	return 1
}

# refused COMMAND... succeeds if the command fails.
refused() { ! "$@"; }

# await PATTERN COMMAND... repeats a command for up to five minutes until it prints a match, and prints that.
await() {
	local printed deadline=$((SECONDS + 300))
	until printed=$("${@:2}" 2>&1 || true) && grep -Eo -m1 -- "$1" <<<"$printed"; do
		((SECONDS < deadline)) || { printf 'FAILED: %s\nwaited for %s in:\n%s\n' "${*:2}" "$1" "$printed" >&2 && return 1; }
		sleep 0.3
	done
}

# shellcheck disable=SC2034
start_link='https?://[^ ]+/start\?token=[A-Z0-9]+'

# inside CONTAINER COMMAND... runs one of this machine's programs on a container's own loopback.
inside() { nsenter --net --target "$(docker inspect --format '{{.State.Pid}}' "$1")" "${@:2}"; }
