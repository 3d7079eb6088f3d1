#!/busybox sh
# The guest's first process: it lays the Python disk over the system disk, and hands over to the agent.
set -e
/busybox --install -s /applets
export PATH=/applets
mkdir -p /dev /system /python /changes /guest
mount -t devtmpfs dev /dev
for module in /modules/*.ko; do
  if [ -e "$module" ]; then insmod "$module"; fi
done

# A trial boot has no disks. It only shows that the accelerator works.
if [ "$1" = trial ]; then
  echo "fixbond: booted"
  exec sleep 600
fi

mount -t erofs -o ro /dev/vda /system
mount -t erofs -o ro /dev/vdb /python
mount -t tmpfs -o size=1m,mode=755 changes /changes
mkdir /changes/upper /changes/work
mount -t overlay -o lowerdir=/python:/system,upperdir=/changes/upper,workdir=/changes/work root /guest
mkdir -p /guest/dev /guest/proc /guest/sys /guest/tmp /guest/env
mount -o move /dev /guest/dev
mount -t proc proc /guest/proc
mount -t sysfs sys /guest/sys
mount -t cgroup2 cgroup /guest/sys/fs/cgroup
exec switch_root /guest /fixbond/busybox env -i PYTHONPATH=/fixbond "$(cat /guest/fixbond/python)" -S -B -m agent
