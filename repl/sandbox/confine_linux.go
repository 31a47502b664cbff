package sandbox

import (
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/landlock-lsm/go-landlock/landlock"
	rights "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// folderRights leave out running programs, and making links, devices and sockets.
const folderRights = rights.AccessFSReadFile | rights.AccessFSReadDir | rights.AccessFSWriteFile |
	rights.AccessFSTruncate |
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

// pinned keeps the allowed folders open. Landlock's rules belong to inodes, and 9p, through which WSL2 reaches
// Windows' drives, makes a new inode at each look-up unless the folder is in use.
var pinned []*os.File

func restrict(limits confinement) error {
	var data unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_DATA, &data); err != nil {
		return err
	}
	// The heap never gives address space back, and a slice that grows leaves gaps too small to use again.
	data.Cur = min(data.Cur, 2*limits.Memory+reserved())
	if err := unix.Setrlimit(unix.RLIMIT_DATA, &data); err != nil {
		return fmt.Errorf("cannot limit memory: %w", err)
	}
	for _, name := range slices.Concat(limits.Folders, limits.Sources) {
		folder, err := os.Open(name)
		if err != nil {
			return err
		}
		pinned = append(pinned, folder)
	}
	sources := landlock.PathAccess(rights.AccessFSReadFile|rights.AccessFSReadDir, limits.Sources...)
	inFolders := landlock.PathAccess(folderRights, limits.Folders...)
	if version, err := rights.LandlockGetABIVersion(); err == nil && version >= 2 {
		inFolders = inFolders.WithRefer() // asking for it on version 1 would turn Landlock off
	}
	zones := landlock.PathAccess(rights.AccessFSReadFile, "/usr/share/zoneinfo").IgnoreIfMissing()
	if err := landlock.V6.BestEffort().Restrict(inFolders, sources, zones); err != nil {
		return fmt.Errorf("cannot confine the worker: %w", err)
	}
	return nil
}
