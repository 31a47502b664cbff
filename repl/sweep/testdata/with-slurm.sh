#!/bin/sh
# Runs a command beside a one-node Slurm of its own, in a network namespace so
# that nothing listens elsewhere. Exits 77 if no such Slurm can start.
PATH=$PATH:/usr/sbin:/sbin
if [ -z "$IN_NAMESPACE" ]; then
	for tool in unshare ip timeout munged slurmctld slurmd sbatch sinfo; do
		command -v $tool >/dev/null || { echo "$tool is not installed"; exit 77; }
	done
	unshare -n true || exit 77
	IN_NAMESPACE=1 exec unshare -n sh "$0" "$@"
fi
ip link set lo up && ip addr add 127.0.0.2/8 dev lo || exit 77

state=$(mktemp -d) || exit 77
daemons=
trap 'kill $daemons; wait; rm -rf "$state"' EXIT
node=$(uname -n | cut -d. -f1)
chmod 755 "$state"
mkdir "$state/state" "$state/spool"
(umask 077; head -c 128 /dev/urandom >"$state/key")
export SLURM_CONF="$state/slurm.conf"
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$node(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$state/munge.sock
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$state/state
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
MailProg=/bin/true
NodeName=$node NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=main Nodes=$node Default=YES
END

start() {
	"$@" >>"$state/log" 2>&1 &
	daemons="$daemons $!"
}
await() {
	for _ in $(seq 100); do
		"$@" && return
		sleep 0.2
	done
	tail "$state/log"
	exit 77
}
idle() { [ "$(timeout 1 sinfo --noheader --format=%t 2>/dev/null)" = idle ]; }

start munged --foreground --key-file="$state/key" --socket="$state/munge.sock" --pid-file="$state/munged.pid" --seed-file="$state/seed"
await test -S "$state/munge.sock"
start slurmctld -D
start slurmd -D
await idle
timeout 180 "$@"
