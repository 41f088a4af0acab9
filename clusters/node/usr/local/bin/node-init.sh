#!/bin/sh
# The first process of a built node.
set -eu

mount --make-rshared /
# Tells systemd that it is in a container, so that it leaves the host's devices alone.
mount -o remount,ro /sys || true

# The engine's resolver is beyond the seal. With this one, a look-up fails at once.
echo "nameserver 127.0.0.1" >/etc/resolv.conf

rm -f /etc/machine-id
systemd-machine-id-setup
exec /lib/systemd/systemd
