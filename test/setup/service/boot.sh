#!/bin/sh
# Boots systemd on the bare folder ROOT, with this machine's programs read-only and none of its units.
# It must be the first process of new PID, mount, network, UTS, IPC and cgroup namespaces.
set -eu
cd "$1"
mount --bind . . && cd "$1"
mkdir -p dev etc/systemd/system proc run sys tmp usr var/tmp old
for name in bin sbin lib lib64 share; do
  [ -d "/usr/$name" ] || continue
  mkdir "usr/$name" && mount -o bind,ro "/usr/$name" "usr/$name" && ln -s "usr/$name" "$name"
done
# The robot has no Node.
[ ! -e usr/bin/node ] || mount --bind /dev/null usr/bin/node

mount -t tmpfs -o mode=755 tmpfs dev
for name in null zero random urandom; do touch "dev/$name" && mount --bind "/dev/$name" "dev/$name"; done
mkdir dev/pts dev/shm && mount --bind /dev/pts dev/pts
mount -t tmpfs -o mode=755 tmpfs run
mount -t proc proc proc
mount -o bind,ro proc/sys proc/sys
mount -t sysfs -o ro sysfs sys
mount -t cgroup2 cgroup2 sys/fs/cgroup

echo "root:x:0:0::/:/bin/sh" >etc/passwd
echo "root:x:0:" >etc/group
cp /etc/os-release etc/
for name in systemd-journald.service systemd-journald.socket; do cp "/lib/systemd/system/$name" etc/systemd/system/; done
for name in sysinit basic multi-user; do printf '[Unit]\nDescription=%s\n' "$name" >"etc/systemd/system/$name.target"; done

pivot_root . old && umount --lazy /old
exec setpriv --bounding-set=-sys_time,-sys_module,-sys_boot,-sys_rawio,-syslog,-audit_control,-audit_read \
  env -i container=test SYSTEMD_UNIT_PATH=/etc/systemd/system SYSTEMD_GENERATOR_PATH=/etc/none \
  /lib/systemd/systemd --unit=multi-user.target
