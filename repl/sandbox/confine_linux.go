package sandbox

import (
	"fmt"
	"runtime"

	"github.com/landlock-lsm/go-landlock/landlock"
	rights "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// folderRights leave out running programs, and making links, devices and sockets.
const folderRights = rights.AccessFSReadFile | rights.AccessFSReadDir | rights.AccessFSWriteFile | rights.AccessFSTruncate |
	rights.AccessFSMakeReg | rights.AccessFSMakeDir | rights.AccessFSRemoveFile | rights.AccessFSRemoveDir

// reserved is address space that RLIMIT_DATA counts, though it is hardly touched:
// the program's static data, and the stack that the C library maps for each thread.
func reserved() uint64 {
	const static, usualStack = 64 << 20, 8 << 20
	var stack unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_STACK, &stack) != nil || stack.Cur == unix.RLIM_INFINITY {
		stack.Cur = usualStack
	}
	threads := uint64(runtime.GOMAXPROCS(0) + 16)
	return static + threads*stack.Cur
}

func restrict(folders []string, memory uint64) error {
	var data unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_DATA, &data); err != nil {
		return err
	}
	data.Cur = min(data.Cur, memory+reserved())
	if err := unix.Setrlimit(unix.RLIMIT_DATA, &data); err != nil {
		return fmt.Errorf("cannot limit memory: %w", err)
	}
	inFolders := landlock.PathAccess(folderRights, folders...)
	if version, err := rights.LandlockGetABIVersion(); err == nil && version >= 2 {
		inFolders = inFolders.WithRefer() // asking for it on version 1 would turn Landlock off
	}
	zones := landlock.PathAccess(rights.AccessFSReadFile, "/usr/share/zoneinfo").IgnoreIfMissing()
	if err := landlock.V6.BestEffort().Restrict(inFolders, zones); err != nil {
		return fmt.Errorf("cannot confine the worker: %w", err)
	}
	return nil
}
