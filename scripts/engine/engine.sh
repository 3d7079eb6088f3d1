#!/bin/sh
# Runs a Docker engine with the settings in folder $1 until standard input ends, then removes all that it made.
# It has its own network, mounts and processes, so it neither sees nor disturbs an engine that the host runs.
folder=$1

if [ "$2" = inside ]; then
  # Where it would find the host's containerd and settings, and leave sockets and a key.
  for path in /run /etc/docker; do
    [ ! -d "$path" ] || mount -t tmpfs tmpfs "$path" || exit
  done
  exec 3<&0
  dockerd --config-file "$folder/daemon.json" &
  engine=$!
  (read -r _ <&3; kill -KILL "$engine") &
  # This shell is process 1, so its end is the end of every container too.
  wait "$engine"
  exit
fi

trap '' INT TERM HUP PIPE
setsid --wait unshare --net --mount --pid --fork --kill-child --mount-proc sh "$0" "$folder" inside
# The engine's cgroups lie beneath this process's own, under the folder's name.
name=$(basename "$folder")
find /sys/fs/cgroup -depth -type d \( -name "$name" -o -path "*/$name/*" \) -exec rmdir {} + 2>/dev/null
rm -rf "$folder"
